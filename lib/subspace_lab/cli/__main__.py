from subspace_lab.cli.app import main

main()
