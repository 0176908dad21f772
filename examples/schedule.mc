# A project of three tasks, of which two run side by side, in days.
# The true values are 0.0408598, 48.781984, 54.240537 and 0.587004.
design = pert(10, 15, 30)
build = triangular(20, 25, 45)
permit = truncated_normal(28, 6, 15, inf)
days = design + max(build, permit)

out late = days > 60
report typical = median(days)
report promise = quantile(days, 0.8)
report link = correlation(design, days)
report shape = histogram(days, 40)
