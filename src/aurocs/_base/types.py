"""Type aliases."""

from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Flags: TypeAlias = NDArray[np.bool_]

# A list, an array, a series or a tensor, or with `data=` the name of a column.
ColumnLike: TypeAlias = Any
# An array of any library that follows the array API standard, on any device.
DeviceArray: TypeAlias = Any

Direction: TypeAlias = Literal["higher", "lower"]
Missing: TypeAlias = Literal["raise", "omit"]
Alternative: TypeAlias = Literal["two-sided", "greater", "less"]
