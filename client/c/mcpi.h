/* mcpi's C client. docs/c-and-fortran.md shows it in use.
 *
 * It can grow without a break. A struct that you fill in starts with its own size, and a field left at zero
 * takes its default. A struct that the library fills in is only ever reached through a pointer. New fields go
 * at the end of either, and new values at the end of each enum. */
#ifndef MCPI_C_MCPI_H
#define MCPI_C_MCPI_H

/* NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum mcpi_status {
  MCPI_OK = 0,
  MCPI_BAD_INPUT = 1,       /* An argument, the model or the job is wrong. */
  MCPI_BAD_STATE = 2,       /* The job's `state` is damaged, or belongs to another job. */
  MCPI_NO_DEVICE = 3,       /* The kind of device asked for is not there. */
  MCPI_FULL = 4,            /* The server has no room now. */
  MCPI_UNAUTHENTICATED = 5, /* The server wants a valid token. */
  MCPI_UNAVAILABLE = 6,     /* The server cannot be reached, is stopping, or has lost a device. */
  MCPI_FAILED = 7           /* Anything else. */
} mcpi_status;

enum { MCPI_DEVICE_AUTO = 0, MCPI_DEVICE_CPU = 1, MCPI_DEVICE_GPU = 2, MCPI_DEVICE_OPENCL = 3 };

enum {
  MCPI_RUNNING = 0,
  MCPI_STOP_SAMPLES = 1,
  MCPI_STOP_TOLERANCE = 2,
  MCPI_STOP_TIME = 3,
  MCPI_STOP_SERVER_CAP = 4,
  MCPI_STOP_CANCELLED = 6
};

/* WarningCode in mcpi/v1/estimator.proto explains these. A later server may send others. */
enum {
  MCPI_WARNING_COUNT_ROUNDED = 1,
  MCPI_WARNING_FEW_HITS = 2,
  MCPI_WARNING_NO_SPREAD = 3,
  MCPI_WARNING_FEW_REPLICATES = 4,
  MCPI_WARNING_UNUSED_OPTION = 5,
  MCPI_WARNING_NO_HITS = 6,
  MCPI_WARNING_HEAVY_TAIL = 7,
  MCPI_WARNING_UNDERFLOW = 8,
  MCPI_WARNING_RESOLUTION = 9,
  MCPI_WARNING_STATE_MOVED = 10,
  MCPI_WARNING_CPU_FALLBACK = 11,
  MCPI_WARNING_UNUSED_VARIABLE = 12,
  MCPI_WARNING_PADDED = 13,
  MCPI_WARNING_UNEVEN_WEIGHTS = 14,
  MCPI_WARNING_SMALL_DENOMINATOR = 15,
  MCPI_WARNING_UNSETTLED = 16,
  MCPI_WARNING_NO_DERIVATIVE = 17,
  MCPI_WARNING_SLOW_DOUBLES = 18
};

/* How a derivative is found. DerivativeMethod in mcpi/v1/estimator.proto explains these. */
enum { MCPI_METHOD_PATHWISE = 1, MCPI_METHOD_SMOOTHED = 2, MCPI_METHOD_DIFFERENCES = 3 };

/* Why this thread's last failed call failed, in UTF-8. It lasts until the thread's next failure. */
const char* mcpi_last_error(void);

/* ---- Where jobs run ---- */

typedef struct mcpi_options {
  size_t size;             /* sizeof(mcpi_options) */
  const char* server;      /* HOST:PORT. Without it: this host's default port, or else this process. */
  int32_t local;           /* Run in this process, whatever servers there are. */
  int32_t threads;         /* In this process: CPU threads. One for each processor by default. */
  int32_t cpu_only;        /* In this process: start neither CUDA nor OpenCL. */
  int32_t tls;             /* With the system's authorities. Any of the next three implies it. */
  const char* tls_ca;      /* The path of a PEM authority to trust instead. */
  const char* client_cert; /* The path of a PEM certificate to present, */
  const char* client_key;  /* and of its key. */
  const char* token;       /* A bearer token. */
  double retry_seconds;    /* How long a job waits for a server that it lost: 60 by default, none if < 0. */
} mcpi_options;

/* Any number of threads may run jobs on one client. */
typedef struct mcpi_client mcpi_client;

/* `options` may be NULL. A named server is first reached by the first job. */
mcpi_status mcpi_connect(const mcpi_options* options, mcpi_client** client);
void mcpi_client_free(mcpi_client* client);

/* ---- What to estimate ---- */

/* It keeps copies of what it is given. Its mistakes are found when it runs. */
typedef struct mcpi_model mcpi_model;

mcpi_status mcpi_model_new(const char* text, mcpi_model** model);
void mcpi_model_free(mcpi_model* model);

/* Adds a variable to integrate over, such as "x=0:1". */
mcpi_status mcpi_model_over(mcpi_model* model, const char* range);

/* These give a `param` or a `const`, and a `param name[]`. A second call for a name replaces the first. */
mcpi_status mcpi_model_set(mcpi_model* model, const char* name, double value);
mcpi_status mcpi_model_data(mcpi_model* model, const char* name, const double* values, size_t count);

/* Gives a `param name[,]`, row by row, as C stores a `double m[rows][columns]`. */
mcpi_status mcpi_model_matrix(mcpi_model* model, const char* name, const double* values, size_t rows,
                              size_t columns);

/* ---- What comes back ---- */

typedef struct mcpi_result {
  const char* name;
  double value;
  double standard_error;
  double lower; /* The ends of the confidence interval. One that the samples do not set is infinite. */
  double upper;
  int32_t exact;            /* It is provably the same in every sample. */
  int32_t tolerance_missed; /* The job has a tolerance, and this result does not meet it. */
} mcpi_result;

typedef struct mcpi_histogram {
  const char* name;
  const char* variable;           /* What it bins. */
  const mcpi_result* const* bins; /* They are among the estimate's results too. */
  size_t bin_count;
  const double* edges;      /* One more than the bins. A bin holds its lower edge, and the last holds both. */
  const mcpi_result* below; /* What lies outside the edges. */
  const mcpi_result* above;
  int32_t integral; /* Each bin holds the integral of a fifth argument, rather than a probability. */
} mcpi_histogram;

typedef struct mcpi_warning {
  const char* result; /* The name of the result that it concerns, or "" for the whole run. */
  const char* message;
  int32_t code; /* An MCPI_WARNING_ value. */
} mcpi_warning;

/* What the pilot of a job with `adapt` learned. */
typedef struct mcpi_adaptation {
  const char* const* changes; /* From "rotate", "stretch" and "shift". None if it found nothing better. */
  size_t change_count;
  const char* description; /* The same for people. */
  double gain;             /* How many times smaller the error was in the pilot's trial, or 0 if unknown. */
  int32_t settled;         /* If not, there is a warning. */
} mcpi_adaptation;

/* One of an estimate's results that is a derivative. */
typedef struct mcpi_derivative {
  size_t result;             /* Its index in the estimate's `results`. */
  const char* of;            /* The name of the result that it is a derivative of. */
  const char* const* params; /* One, or two for a second derivative. */
  size_t param_count;
  int32_t method; /* An MCPI_METHOD_ value. */
  double step;    /* Of differences, in the last of the params that takes them. Otherwise 0. */
  double bias;    /* What each side of its interval allows for steps and windows. */
} mcpi_derivative;

/* The Sobol' indices of one result in one input. */
typedef struct mcpi_sensitivity {
  const char* of;
  const char* input;
  size_t first; /* The index in `results` of the share of the variance that the input explains alone, */
  size_t total; /* and of the share that it has any part in. */
} mcpi_sensitivity;

typedef struct mcpi_estimate {
  const mcpi_result* const* results;
  size_t result_count;
  const mcpi_warning* const* warnings;
  size_t warning_count;
  uint64_t samples;
  uint64_t hits; /* For pi. */
  uint64_t seed;
  const char* device;
  double elapsed_seconds;
  double progress;          /* From 0 to 1. */
  int32_t stop_reason;      /* MCPI_RUNNING or an MCPI_STOP_ value. */
  int32_t tolerance_missed; /* By any result. */
  const void* state;        /* For a later job to continue from. */
  size_t state_size;
  const mcpi_histogram* const* histograms;
  size_t histogram_count;
  double effective_samples; /* How many of equal weight would be worth as much. 0 without `log_weight`. */
  uint64_t pilot_samples;   /* Taken before the run, and not among `samples`. */
  int32_t pilot_running;    /* There are no results yet. Only a job with `pilot_updates` meets this. */
  double pilot_seconds;     /* Part of `elapsed_seconds`. */
  const mcpi_adaptation* adaptation; /* NULL without `adapt`, and during the pilot. */
  const mcpi_derivative* const* derivatives;
  size_t derivative_count;
  const mcpi_sensitivity* const* sensitivities; /* By result, and then by input. */
  size_t sensitivity_count;
} mcpi_estimate;

void mcpi_estimate_free(const mcpi_estimate* estimate);

/* ---- Running ---- */

/* Hears about ten estimates a second, on the thread that runs the job. Each lasts only for the call. Return 0
 * to go on, or anything else to cancel. */
typedef int (*mcpi_progress)(const mcpi_estimate* estimate, void* context);

/* The first stop rule that is met ends a job. With none, pi takes 1e9 samples and a model 2^20. */
typedef struct mcpi_job {
  size_t size;               /* sizeof(mcpi_job) */
  const mcpi_model* model;   /* NULL for pi. */
  uint64_t samples;          /* Stop rule: the count, up to 1e18. */
  double tolerance;          /* Stop rule: the interval's half-width. */
  double relative_tolerance; /* Stop rule: the same, as a share of each result. */
  double seconds;            /* Stop rule: the time. */
  const char* sampler;       /* "philox" by default, or "sobol" with `adapt`. */
  uint64_t seed;             /* A fresh one if it is 0, */
  int32_t keep_zero_seed;    /* unless this is set. */
  int32_t replicates;        /* Of a quasi-random sampler: 16 by default. */
  double confidence;         /* 0.95 by default. */
  int32_t anytime;           /* Wider bounds, which hold at every update at once. */
  int32_t single_precision;  /* Evaluate the model in float. */
  const void* state;         /* An earlier estimate's, to continue from. */
  size_t state_size;
  mcpi_progress on_progress;
  void* context;         /* For on_progress. */
  int64_t device;        /* An MCPI_DEVICE_ value. */
  int32_t distribution;  /* Also report each result's sd, median, 5% and 95% quantiles, and histogram. */
  int32_t pilot_updates; /* Hear a model's pilot too, as estimates with a state and no results. */
  int64_t adapt;         /* Let a pilot learn a faster way to sample the model. */
  /* Also report each result's derivatives in these params, such as "spot, m[1,2]" or "all". */
  const char* derivatives;
  const char* second_derivatives; /* Likewise, and the second derivatives in each pair of them. */
  int64_t sensitivity;            /* Also report each result's Sobol' indices. */
} mcpi_job;

/* Runs a job to its end. One that is cancelled or misses its tolerance still gives MCPI_OK and an estimate,
 * which says so. One that is cancelled in its pilot fails, unless it has `pilot_updates`. After a failure
 * `*estimate` is NULL, which the functions that free accept. */
mcpi_status mcpi_run(const mcpi_client* client, const mcpi_job* job, const mcpi_estimate** estimate);

/* ---- Each sample ---- */

typedef struct mcpi_rows {
  const char* const* names; /* Of the results. */
  size_t name_count;
  const double* values; /* One sample after another, with a value for each name. */
  size_t row_count;
  uint64_t samples; /* In the whole job. A quasi-random sampler rounds the count up. */
  uint64_t seed;
  const mcpi_warning* const* warnings;
  size_t warning_count;
} mcpi_rows;

/* Takes the next few samples, which last only for the call. Return 0 to go on, or anything else to stop. */
typedef int (*mcpi_row_reader)(const mcpi_rows* rows, void* context);

/* Hands over the samples that mcpi_run would average, 1024 by default, at the pace of `read`, which gets the
 * job's `context`. The job needs a model, and may have no state, `adapt`, derivatives, `sensitivity`, or
 * stop rule but `samples`. */
mcpi_status mcpi_sample(const mcpi_client* client, const mcpi_job* job, mcpi_row_reader read);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming) */

#endif
