# Coaching effects in eight schools (Rubin 1981), with the schools' own effects integrated out.
# The true values are 4.396821 and 2.748731, and the log evidence is -31.311347.
effect = [28, 8, -3, 7, -1, 1, 18, 12]
error = [15, 10, 16, 11, 9, 11, 10, 18]

mu = normal(0, 5)
tau = 5 * abs(student_t(1))
spread = sqrt(error^2 + tau^2)
log_weight(sum(-((effect - mu) / spread)^2 / 2 - log(spread * sqrt(2 * pi))))

out common = mu
report between = median(tau)
