BEGIN TRANSACTION;
CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL);
INSERT INTO "alembic_version" VALUES('e43177bfe90b');
CREATE TABLE assignment (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	duedate DATETIME, 
	course_id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (name), 
	FOREIGN KEY(course_id) REFERENCES course (id)
);
INSERT INTO "assignment" VALUES('d4d46de79ac44010aa682b4fc10140eb','1_eigenfaces',NULL,'oldcourse');
CREATE TABLE base_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	notebook_id VARCHAR(32) NOT NULL, 
	type VARCHAR(50), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id, type), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "base_cell" VALUES('52d74cf5e8d24d21aa4eb8319ce910de','check_centre','c1e2749a041e43479676da760d723215','GradeCell');
INSERT INTO "base_cell" VALUES('a0f220f93fa842a091eadbe05327009c','check_principal_axes','c1e2749a041e43479676da760d723215','GradeCell');
INSERT INTO "base_cell" VALUES('2d49031862de46abb8cd47375bb75293','check_reconstruct','c1e2749a041e43479676da760d723215','GradeCell');
INSERT INTO "base_cell" VALUES('8090a41e257c4317a48f40d037cf64ce','check_nonlinearity_rate','c1e2749a041e43479676da760d723215','GradeCell');
INSERT INTO "base_cell" VALUES('5f5b65b3b7214d76b31a6bf1a4a2a294','check_held_out_error','c1e2749a041e43479676da760d723215','GradeCell');
INSERT INTO "base_cell" VALUES('1a5324627e374f758ebccae74a8a1bce','written','c1e2749a041e43479676da760d723215','GradeCell');
INSERT INTO "base_cell" VALUES('7dc913e6305b44fd9c7475fd157474f2','centre','c1e2749a041e43479676da760d723215','SolutionCell');
INSERT INTO "base_cell" VALUES('6ce6b66c49694be9b320aba4e428a7ee','principal_axes','c1e2749a041e43479676da760d723215','SolutionCell');
INSERT INTO "base_cell" VALUES('099aa4d04e1d483fa0154f5c954b2d2a','reconstruct','c1e2749a041e43479676da760d723215','SolutionCell');
INSERT INTO "base_cell" VALUES('108f1c7266964210a9e36a53f0961154','nonlinearity_rate','c1e2749a041e43479676da760d723215','SolutionCell');
INSERT INTO "base_cell" VALUES('a152e497a8e5469eada160a14d57468b','held_out_error','c1e2749a041e43479676da760d723215','SolutionCell');
INSERT INTO "base_cell" VALUES('f8409c5bff7242968778369aa166afeb','written','c1e2749a041e43479676da760d723215','SolutionCell');
CREATE TABLE comment (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_comment TEXT, 
	manual_comment TEXT, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
CREATE TABLE course (
	id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (id)
);
INSERT INTO "course" VALUES('oldcourse');
INSERT INTO "course" VALUES('default_course');
CREATE TABLE grade (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_score FLOAT, 
	manual_score FLOAT, 
	extra_credit FLOAT, 
	needs_manual_grade BOOLEAN NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
CREATE TABLE grade_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "grade_cells" VALUES('52d74cf5e8d24d21aa4eb8319ce910de',2.0,'code');
INSERT INTO "grade_cells" VALUES('a0f220f93fa842a091eadbe05327009c',4.0,'code');
INSERT INTO "grade_cells" VALUES('2d49031862de46abb8cd47375bb75293',3.0,'code');
INSERT INTO "grade_cells" VALUES('8090a41e257c4317a48f40d037cf64ce',3.0,'code');
INSERT INTO "grade_cells" VALUES('5f5b65b3b7214d76b31a6bf1a4a2a294',4.0,'code');
INSERT INTO "grade_cells" VALUES('1a5324627e374f758ebccae74a8a1bce',4.0,'markdown');
CREATE TABLE notebook (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	assignment_id VARCHAR(32), 
	kernelspec VARCHAR(1024), 
	PRIMARY KEY (id), 
	UNIQUE (name, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id)
);
INSERT INTO "notebook" VALUES('c1e2749a041e43479676da760d723215','1_eigenfaces','d4d46de79ac44010aa682b4fc10140eb','{"display_name": "Python 3", "language": "python", "name": "python3"}');
CREATE TABLE solution_cells (
	id VARCHAR(32) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "solution_cells" VALUES('7dc913e6305b44fd9c7475fd157474f2');
INSERT INTO "solution_cells" VALUES('6ce6b66c49694be9b320aba4e428a7ee');
INSERT INTO "solution_cells" VALUES('099aa4d04e1d483fa0154f5c954b2d2a');
INSERT INTO "solution_cells" VALUES('108f1c7266964210a9e36a53f0961154');
INSERT INTO "solution_cells" VALUES('a152e497a8e5469eada160a14d57468b');
INSERT INTO "solution_cells" VALUES('f8409c5bff7242968778369aa166afeb');
CREATE TABLE source_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	locked BOOLEAN NOT NULL, 
	source TEXT, 
	checksum VARCHAR(128), 
	notebook_id VARCHAR(32), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "source_cell" VALUES('9a6f392dd4b54ae3ace887bdf2489eda','setup','code',1,'import numpy as np

from subspace_lab.classroom import ask, close, new_figure, same_span, show','e8206ef8ac14f568b39a3811b335d3b1','c1e2749a041e43479676da760d723215');
INSERT INTO "source_cell" VALUES('2217fa9b20fd48b59b053eecb5d0eba1','centre','code',0,'def centre(X):
    """X is (samples, features). Return the mean (features,) and the centred rows (samples, features)."""
    # YOUR CODE HERE
    raise NotImplementedError()','2d4f62b53a3a987c09f15902b26e966e','c1e2749a041e43479676da760d723215');
INSERT INTO "source_cell" VALUES('46f2eb6a7a4b4aa8a949b59d839866c3','check_centre','code',1,'def check():
    mean, centred = ask(centre, np.array([[1.0, 10], [2, 20], [6, 30]]))
    assert mean.shape == (2,), "The mean face has one value per pixel. Over which axis did you average?"
    assert close(mean, [3, 20]), "The mean of these three rows is (3, 20)."
    assert close(centred, [[-2, -10], [-1, 0], [3, 10]]), "Subtract the mean from each row, and do not rescale."
    # BEGIN HIDDEN TESTS
    rng = np.random.default_rng([seed, 1])
    for shape in [(7, 7), (3, 12)]:
        X = rng.normal(5, 2, shape)
        mean, centred = ask(centre, X)
        assert close(centred.sum(axis=0), np.zeros(shape[1])) and close(centred + mean, X)
    # END HIDDEN TESTS
    print("Passed.")


check()','a8496ba3c8be929b2b8bc7132c85a632','c1e2749a041e43479676da760d723215');
INSERT INTO "source_cell" VALUES('959a06fc9d6846d089309923f041f2c6','principal_axes','code',0,'def principal_axes(X, d):
    """X is not yet centred. Return V (features, d), whose orthonormal columns are the first d principal axes."""
    # YOUR CODE HERE
    raise NotImplementedError()','69bc2c5f68566dcc0c83cc71b560c375','c1e2749a041e43479676da760d723215');
INSERT INTO "source_cell" VALUES('e9b9d3f56e4643879c9617280d12de99','check_principal_axes','code',1,'def check():
    # A cross far from the origin: long in the first coordinate, short in the second, flat in the third.
    X = np.array([[3.0, 0, 50], [-3, 0, 50], [0, 1, 50], [0, -1, 50]])
    V = ask(principal_axes, X, 1)
    assert V.shape == (3, 1), f"Expected one column of 3 features, but the shape is {V.shape}."
    assert not same_span(V, [[0], [0], [1]]), (
        "That is the flat direction. Did you centre? Does your solver sort upwards?"
    )
    assert same_span(V, [[1], [0], [0]]), "The first axis should lie along the long arm of the cross."
    assert close(V.T @ V, [[1]]), "Each axis should have length 1."
    # BEGIN HIDDEN TESTS
    rng = np.random.default_rng([seed, 2])
    for n, features, d in [(30, 6, 2), (9, 40, 4)]:
        scores = np.linalg.qr(np.column_stack([np.ones(n), rng.normal(size=(n, 6))]))[0][:, 1:]  # centred, orthonormal
        planted = np.linalg.qr(rng.normal(size=(features, 6)))[0]
        V = ask(principal_axes, scores * [9, 7, 5, 3, 2, 1] @ planted.T + rng.normal(0, 5, features), d)
        assert same_span(V, planted[:, :d]) and close(V.T @ V, np.eye(d))
    # END HIDDEN TESTS
    print("Passed.")


check()','6a10222215bbb0908239f208ea8b2ff9','c1e2749a041e43479676da760d723215');
INSERT INTO "source_cell" VALUES('70c14f66d8e34011bd40f121bc8b6828','reconstruct','code',0,'def reconstruct(X, mean, V):
    """Return each row of X redrawn from its coordinates along the columns of V: (samples, features)."""
    # YOUR CODE HERE
    raise NotImplementedError()','3bdae89232fd9a28febd31914815bbe8','c1e2749a041e43479676da760d723215');
INSERT INTO "source_cell" VALUES('72cc48a4ee034905b995e66e895d9685','check_reconstruct','code',1,'def check():
    # The line through (1, 2) along the first coordinate.
    redrawn = ask(reconstruct, np.array([[4.0, 7], [0, 1]]), np.array([1.0, 2]), np.array([[1.0], [0]]))
    assert not close(redrawn, [[3, 0], [-1, 0]]), "Add the mean back at the end."
    assert not close(redrawn, [[4, 0], [0, 0]]), "The line passes through the mean, not through the origin."
    assert not close(redrawn, [[4, 4], [0, 4]]), "Use the mean that you are given, not the mean of these rows."
    assert close(redrawn, [[4, 2], [0, 2]]), "Each point should land on the nearest point of the line."
    # BEGIN HIDDEN TESTS
    rng = np.random.default_rng([seed, 3])
    basis, mean = np.linalg.qr(rng.normal(size=(8, 8)))[0], rng.normal(3, 1, 8)
    inside, outside = mean + rng.normal(size=(5, 3)) @ basis[:, :3].T, rng.normal(size=(5, 5)) @ basis[:, 3:].T
    assert close(ask(reconstruct, inside + outside, mean, basis[:, :3]), inside)
    # END HIDDEN TESTS
    print("Passed.")


check()','b7ab776e15bbff983eba0874e696a77c','c1e2749a041e43479676da760d723215');
INSERT INTO "source_cell" VALUES('19051db93725488e94b439398ebb5e68','nonlinearity_rate','code',0,'def nonlinearity_rate(X, d):
    """Return Eq. 18 for the rows of X, which are not yet centred: a number from 0 to 1."""
    # YOUR CODE HERE
    raise NotImplementedError()','acfba6e1848df12ac9f0f030bd812075','c1e2749a041e43479676da760d723215');
INSERT INTO "source_cell" VALUES('fb3391e1ad2e4f7288122794ea30a5b1','check_nonlinearity_rate','code',1,'def check():
    rate = ask(nonlinearity_rate, np.array([[3.0, 0, 50], [-3, 0, 50], [0, 1, 50], [0, -1, 50]]), 1)
    assert not close(rate, 0.9), "That is the share that is kept."
    assert not close(rate, 0.25), "Singular values are not eigenvalues of the scatter matrix."
    assert not close(rate, 1), "Nothing is kept. Did you take the smallest eigenvalues?"
    assert close(rate, 0.1), "The cross has the eigenvalues 18, 2 and 0. Did you centre it?"
    # BEGIN HIDDEN TESTS
    rng = np.random.default_rng([seed, 4])
    for n, features, d in [(25, 5, 2), (8, 30, 3), (8, 30, 5)]:
        scores = np.linalg.qr(np.column_stack([np.ones(n), rng.normal(size=(n, 5))]))[0][:, 1:]
        shares = np.sort(rng.dirichlet(np.full(5, 8)))[::-1]
        X = 7 * scores * np.sqrt(shares) @ np.linalg.qr(rng.normal(size=(features, 5)))[0].T + rng.normal(
            0, 5, features
        )
        assert close(ask(nonlinearity_rate, X, d), shares[d:].sum())
    # END HIDDEN TESTS
    print("Passed.")


check()','7112efc6fa8e9562ba57eeff7d380964','c1e2749a041e43479676da760d723215');
INSERT INTO "source_cell" VALUES('df1028656f504e8b8841f46dd6a15a48','held_out_error','code',0,'def held_out_error(X_train, X_test, d):
    """Return the share of the test rows'' scatter about the training mean that d training axes leave out."""
    # YOUR CODE HERE
    raise NotImplementedError()','871b53d56ab6aea230bb581df8099976','c1e2749a041e43479676da760d723215');
INSERT INTO "source_cell" VALUES('a47648280a9640e39e50b975caad955f','check_held_out_error','code',1,'def check():
    # The training rows lie on a level line through (0, 5). The test rows are 3 along it, and 4 above or below.
    error = ask(held_out_error, np.array([[-1.0, 5], [1, 5]]), np.array([[3.0, 9], [3, 1]]), 1)
    assert not (close(error, 0) or close(error, 0.36)), "Too good to be true: were the axes fitted on the test rows?"
    assert not close(error, 1), "Measure the scatter about the training mean, not the test mean."
    assert not close(error, 0.8), "Square the distances."
    assert close(error, 0.64), "Each test row is 5 from the mean and 4 from the line. Fit on the training rows only."
    # BEGIN HIDDEN TESTS
    rng = np.random.default_rng([seed, 5])
    for d in (1, 3):
        basis, mean = np.linalg.qr(rng.normal(size=(6, 6)))[0], rng.normal(0, 5, 6)
        arms = np.diag([6.0, 5, 4, 3, 2, 1])
        coordinates = rng.normal(1, 1, (9, 6)) * [1, 1, 1, 9, 9, 9]  # the test rows spread in other directions
        error = ask(held_out_error, mean + np.vstack([arms, -arms]) @ basis.T, mean + coordinates @ basis.T, d)
        assert close(error, np.sum(coordinates[:, d:] ** 2) / np.sum(coordinates**2))
    # END HIDDEN TESTS
    print("Passed.")


check()','f6640996ab692ed88032b48a2069af62','c1e2749a041e43479676da760d723215');
INSERT INTO "source_cell" VALUES('a4e3b6ec498b4888a6701adf78af6fb3','written','markdown',0,'YOUR ANSWER HERE','a815620430de824c6bc6479b8abc3284','c1e2749a041e43479676da760d723215');
CREATE TABLE student (
	id VARCHAR(128) NOT NULL, 
	first_name VARCHAR(128), 
	last_name VARCHAR(128), 
	email VARCHAR(128), 
	lms_user_id VARCHAR(128), 
	PRIMARY KEY (id)
);
CREATE TABLE submitted_assignment (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	student_id VARCHAR(128), 
	timestamp DATETIME, 
	extension DATETIME, 
	PRIMARY KEY (id), 
	UNIQUE (assignment_id, student_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id), 
	FOREIGN KEY(student_id) REFERENCES student (id)
);
CREATE TABLE submitted_notebook (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	notebook_id VARCHAR(32), 
	flagged BOOLEAN, 
	late_submission_penalty FLOAT, 
	PRIMARY KEY (id), 
	UNIQUE (notebook_id, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES submitted_assignment (id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
CREATE TABLE task_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
COMMIT;
