# A narrow peak in six dimensions, where an adaptive method does better: 0.87067591732831.
# Each factor integrates to (atan(a * w) + atan(a * (1 - w))) / pi.
over x[6] = 0:1
a = 64
w = [0.25, 0.35, 0.45, 0.55, 0.65, 0.75]
prod(j in 1:6, a / pi / (1 + (a * (x[j] - w[j]))^2))
