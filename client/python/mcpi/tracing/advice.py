"""What to write in place of each thing that can't be traced."""

BRANCH = """\
a traced value is neither true nor false, since it differs from sample to sample. In place of
  if c: a, else: b        write  np.where(c, a, b)
  max(a, b), min(a, b)    write  np.maximum(a, b), np.minimum(a, b)
  max(list), np.max(list) write  mcpi.array(list).max()
  and, or, not            write  (a < b) & (c < d), |, ~
  a < x < b               write  (a < x) & (x < b)
  while, break            write  mcpi.while_loop(condition, body, start, limit=1000)
  assert c                write  mcpi.require(c)
  sorted(list)            write  np.sort(mcpi.array(list))
  np.array([x, y])        write  mcpi.array([x, y])
  matrix.dot(x)           write  matrix @ x"""

FLOAT = """\
a traced value can't become a float, since it differs from sample to sample. In place of
  math.exp(x) and its kin  write  np.exp(x), or scipy.special.erf(x)
  float(x)                 write  x
  np.zeros(n), to fill in  write  mcpi.zeros(n)"""

INTEGER = """\
a traced value can't become an int, since it differs from sample to sample. In place of
  int(x)              write  np.trunc(x)
  table[k]            write  mcpi.array(table)[k]
  range(n), size=n    take n from a default argument or functools.partial, and not from `params`
  a drawn count n     write  mcpi.while_loop(lambda k, total: k < n, body, (0, 0), limit=1000)"""

UNSUPPORTED = "{} can't be traced; write it with arithmetic, np.where, np.maximum, np.exp and the like"

MASK = """\
a traced array can't pick or assign elements. In place of
  x[x > 0]          write  np.where(x > 0, x, 0)
  table[indices]    write  np.take(mcpi.array(table), indices)"""

INDEX = """\
a traced index can only read, and from one or two dimensions. In place of
  x[k] = y    write  x = np.where(np.arange(len(x)) == k, y, x)"""

IN_PLACE = "an array of floats can't hold traced values; write a = a + b for a += b, or make it by mcpi.zeros"

BITS = """\
&, |, ^ and ~ work only on conditions; put each comparison in brackets, as in (x < 1) & (y < 1).
For a power, write x**2"""

RANDOM = """\
the function uses np.random or random. It runs only once, so every sample would get the same numbers.
Draw with mcpi.normal(), mcpi.uniform() and their kin. Make numbers that should stay fixed outside it"""

MAYBE_RANDOM = """\
the function seems to take random numbers from {}. It runs only once, so every sample gets the same ones.
Draw with mcpi.normal(), mcpi.uniform() and their kin. Make numbers that should stay fixed outside it"""

CAUGHT = """\
an error of tracing was caught{}, so every sample takes the path that handles it.
Remove the `try`, and guard with np.where, as in np.where(x > 0, np.log(x), 0). The error was that
{}"""

OUTER_CHANGE = """\
the body of a while_loop changes something outside it. The body runs only once, so that happens once, and not
in each pass. Put all that changes in the loop's state, and return it"""

LONE_STATISTIC = """\
np.{} is given a single value: the function sees one sample, and never all of them.
Return z for its mean over the samples, or return one of mcpi's statistics. In place of
  np.std(z), np.var(z)                     write  mcpi.sd(z), mcpi.variance(z)
  np.cov(x, y), np.corrcoef(x, y)          write  mcpi.covariance(x, y), mcpi.correlation(x, y)
  np.quantile(z, p), np.median(z)          write  mcpi.quantile(z, p), mcpi.median(z)
  np.percentile(z, 95)                     write  mcpi.quantile(z, 0.95)
  np.histogram(z, bins)                    write  mcpi.histogram(z, bins)
  np.mean(z)**2, np.mean(x) / np.mean(y)   write  mcpi.mean(z)**2, mcpi.mean(x) / mcpi.mean(y)
  w * z / np.sum(w)                        write  mcpi.log_weight(np.log(w)), and return z
  z - np.mean(z)                           run once for the mean, and give it to a second run in `params`
If the one value is meant, leave the call out"""

ARRAY_QUANTILE = """\
NumPy's {} can't be traced, and would see only one sample. For each cell's over all samples, in place of
  np.quantile(x, p), np.median(x)    write  mcpi.quantile(x, p), mcpi.median(x)
  np.percentile(x, 95)               write  mcpi.quantile(x, 0.95)
For one among a sample's own cells, write np.sort(x)[k]"""

MIXED_STATISTIC = """\
a statistic is known only after the run, so it can't be mixed with a sample's value, or be used in a draw, a
loop, a check or a weight. Combine it with other statistics, params and plain numbers. In place of
  x / mcpi.sd(x)                write  mcpi.mean(x) / mcpi.sd(x)
  (x - mcpi.mean(x))**2         write  mcpi.variance(x)
  x > mcpi.quantile(x, p)       write  mcpi.shortfall(x, p), for the mean of that tail
  anything else                 run once for the statistic, and give it to a second run in `params`"""

NESTED_STATISTIC = """\
a statistic has one value for the whole run, so another can't be taken of it.
Its estimate has its standard_error. For the mean of an array of statistics, write np.mean"""

BINS = """\
the bins of a histogram must be a plain whole number from 1 up, not {}; it can't come from `params`.
For edges of your own, return (edges[:-1] <= x) & (x < edges[1:])"""

WHOLE_HISTOGRAM = """\
a histogram must be returned as it is, alone or as a value of a dict.
Compute with the `values` and `edges` of its estimate"""

LONE_EXTREME = """\
np.{} is given a single value: the function sees one sample, and never all of them. In place of
  np.max(z, 0), np.min(a, b)    write   np.maximum(z, 0), np.minimum(a, b)
  the largest of n draws        write   mcpi.normal(size=n).max()
  the largest of all samples    return  z, and take the largest of what mcpi.sample gives
If the one value is meant, leave the call out"""

SCIPY_STATS = """\
scipy.stats can't compute with traced values, but mcpi.stats can, with the same names. In place of
  norm.pdf(x, m, s)       write  mcpi.stats.norm.pdf(x, m, s), and likewise logpdf, cdf, sf and ppf
  poisson.pmf(k, mean)    write  mcpi.stats.poisson.pmf(k, mean); help(mcpi.stats) lists the distributions
  another pdf or pmf      write  its formula, with np.exp and scipy.special.gammaln
  rvs(), ppf(uniform)     write  a draw: mcpi.normal(m, s), mcpi.gamma_dist(shape, scale) and their kin
  sem(z), zscore(z)       return z: its estimate has the mean and the standard_error over the samples"""

SCIPY_INTERPOLATE = """\
scipy.interpolate can't compute with traced values. In place of
  interp1d(xs, ys)(x)                              write  np.interp(x, xs, ys)
  RegularGridInterpolator((xs, ys), m)((x, y))     write  mcpi.interp2(x, y, xs, ys, m)"""

LINEAR_ALGEBRA = """\
this linear algebra can't compute with traced values. In place of
  cholesky(np.array(rows))    write  np.linalg.cholesky(mcpi.array(rows))
  inv(m), solve(m, x)         take the inverse outside the function, and write  inverse @ x"""

SCIPY_INTEGRATE = """\
scipy.integrate can't compute with traced values. In place of
  an inner quad(g, 0, x)    give the function another variable, with the bounds (0, lambda x: x)
  solve_ivp, odeint         write a loop of a fixed number of steps"""

HASH = """\
a traced value can't be a key, since it differs from sample to sample. In place of
  a dict's table[k]    write  mcpi.array(values)[k]
  k in {1, 2}          write  (k == 1) | (k == 2)
  functools.cache      call the function itself"""

STALE = """\
this traced value is left over from another run of a function, or from the body of a while_loop.
Don't keep one in a global or a cache, and have a body return all that it changes"""
