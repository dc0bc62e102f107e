"""Is anything more elaborate than PCA or RDA worth it on the user's data? The candidates and the answer.

The notebook beyond/your_data puts these parts together, and says what is compared and how.
"""

from subspace_lab._released import forward

forward(__name__)
