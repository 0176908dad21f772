"""What to write in place of each thing that can't be traced."""

BRANCH = """\
a traced value is neither true nor false, since it differs from sample to sample. In place of
  if c: a, else: b        write  np.where(c, a, b)
  max(a, b), min(a, b)    write  np.maximum(a, b), np.minimum(a, b)
  max(list), np.max(list) write  mcpi.array(list).max()
  and, or, not            write  (a < b) & (c < d), |, ~
  a < x < b               write  (a < x) & (x < b)
  while, break            write  a loop of fixed length, with np.where to hold what has finished
  np.array([x, y])        write  mcpi.array([x, y])
  matrix.dot(x)           write  matrix @ x
  scipy.stats.norm.cdf    write  scipy.special.ndtr"""

FLOAT = """\
a traced value can't become a float, since it differs from sample to sample. In place of
  math.exp(x) and its kin  write  np.exp(x), or scipy.special.erf(x)
  float(x)                 write  x
  np.zeros(n), to fill in  write  mcpi.zeros(n)"""

INTEGER = """\
a traced value can't become an int, since it differs from sample to sample. In place of
  int(x)              write  np.trunc(x)
  table[k]            write  mcpi.array(table)[k]
  range(n), size=n    take n from a default argument or functools.partial, and not from `params`"""

UNSUPPORTED = "{} can't be traced; write it with arithmetic, np.where, np.maximum, np.exp and the like"

MASK = "a traced array can't pick or assign elements; in place of x[x > 0], write np.where(x > 0, x, 0)"

IN_PLACE = "an array of floats can't hold traced values; write a = a + b for a += b, or make it by mcpi.zeros"

BITS = "&, |, ^ and ~ work only on conditions; put each comparison in brackets, as in (x < 1) & (y < 1)"

RANDOM = """\
the function uses np.random or random. It runs only once, so every sample would get the same numbers.
Draw with mcpi.normal(), mcpi.uniform() and their kin. Make numbers that should stay fixed outside it"""

STALE = "this traced value is left over from another run of a function; don't keep one in a global or a cache"
