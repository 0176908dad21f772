! mcpi's Fortran client, over the C one. docs/c-and-fortran.md shows it in use, and mcpi.h explains each name.
! As with `allocate`, a call that fails stops the program unless it is given `stat`.
module mcpi
  use, intrinsic :: iso_fortran_env, only: error_unit, int8, int64, real64
  use mcpi_c
  implicit none
  private
  public :: mcpi_last_error, mcpi_progress

  integer, parameter, public :: mcpi_ok = 0, mcpi_bad_input = 1, mcpi_bad_state = 2, mcpi_no_device = 3, &
                                mcpi_full = 4, mcpi_unauthenticated = 5, mcpi_unavailable = 6, mcpi_failed = 7
  integer, parameter, public :: mcpi_device_auto = 0, mcpi_device_cpu = 1, mcpi_device_gpu = 2, &
                                mcpi_device_opencl = 3
  integer, parameter, public :: mcpi_running = 0, mcpi_stop_samples = 1, mcpi_stop_tolerance = 2, &
                                mcpi_stop_time = 3, mcpi_stop_server_cap = 4, mcpi_stop_cancelled = 6
  integer, parameter, public :: mcpi_warning_count_rounded = 1, mcpi_warning_few_hits = 2, &
                                mcpi_warning_no_spread = 3, mcpi_warning_few_replicates = 4, &
                                mcpi_warning_unused_option = 5, mcpi_warning_no_hits = 6, &
                                mcpi_warning_heavy_tail = 7, mcpi_warning_underflow = 8, &
                                mcpi_warning_resolution = 9, mcpi_warning_state_moved = 10, &
                                mcpi_warning_cpu_fallback = 11, mcpi_warning_unused_variable = 12, &
                                mcpi_warning_padded = 13, mcpi_warning_uneven_weights = 14, &
                                mcpi_warning_small_denominator = 15, mcpi_warning_unsettled = 16, &
                                mcpi_warning_no_derivative = 17, mcpi_warning_slow_doubles = 18
  integer, parameter, public :: mcpi_method_pathwise = 1, mcpi_method_smoothed = 2, &
                                mcpi_method_differences = 3

  type, public :: mcpi_result
    character(:), allocatable :: name
    real(real64) :: value, standard_error, lower, upper
    logical :: exact, tolerance_missed
  end type

  ! Bin i lies between edges(i) and edges(i + 1).
  type, public :: mcpi_histogram
    character(:), allocatable :: name, variable
    type(mcpi_result), allocatable :: bins(:)
    real(real64), allocatable :: edges(:)
    type(mcpi_result) :: below, above
    logical :: integral
  end type

  type, public :: mcpi_warning
    character(:), allocatable :: result, message
    integer :: code
  end type

  type, public :: mcpi_adaptation
    character(16), allocatable :: changes(:)
    character(:), allocatable :: description
    real(real64) :: gain
    logical :: settled
  end type

  ! Its value is in the estimate's results(result). The longest name of a param's cell fits in `params`.
  type, public :: mcpi_derivative
    integer :: result
    character(:), allocatable :: of
    character(80), allocatable :: params(:)
    integer :: method
    real(real64) :: step, bias
  end type

  ! The indices are the estimate's results(first) and results(total).
  type, public :: mcpi_sensitivity
    character(:), allocatable :: of, input
    integer :: first, total
  end type

  ! A plain value, with nothing to free.
  type, public :: mcpi_estimate
    type(mcpi_result), allocatable :: results(:)
    type(mcpi_warning), allocatable :: warnings(:)
    integer(int64) :: samples = 0, hits = 0, seed = 0
    character(:), allocatable :: device
    real(real64) :: elapsed_seconds = 0, progress = 0
    integer :: stop_reason = mcpi_running
    logical :: tolerance_missed = .false.
    integer(int8), allocatable :: state(:)
    type(mcpi_histogram), allocatable :: histograms(:)
    real(real64) :: effective_samples = 0
    integer(int64) :: pilot_samples = 0
    logical :: pilot_running = .false.
    real(real64) :: pilot_seconds = 0
    type(mcpi_adaptation), allocatable :: adaptation
    type(mcpi_derivative), allocatable :: derivatives(:)
    type(mcpi_sensitivity), allocatable :: sensitivities(:)
  end type

  type, public :: mcpi_model
    type(c_ptr), private :: handle = c_null_ptr
  contains
    procedure :: define, over, set, free => free_model
    procedure, private :: set_data, set_matrix
    generic :: data => set_data, set_matrix
  end type

  type, public :: mcpi_client
    type(c_ptr), private :: handle = c_null_ptr
  contains
    procedure :: connect, run, sample, free => free_client
  end type

  abstract interface
    subroutine mcpi_progress(estimate, cancel)
      import
      type(mcpi_estimate), intent(in) :: estimate
      logical, intent(inout) :: cancel
    end subroutine
  end interface

  type :: listener
    procedure(mcpi_progress), pointer, nopass :: hear => null()
  end type

  type :: row_store
    real(real64), allocatable :: values(:, :)
    integer(int64) :: filled = 0
  end type

contains

  function mcpi_last_error() result(message)
    character(:), allocatable :: message

    message = from_c(c_last_error())
  end function

  subroutine connect(self, server, local, threads, cpu_only, tls, tls_ca, client_cert, client_key, token, &
                     retry_seconds, stat)
    class(mcpi_client), intent(inout) :: self
    character(*), intent(in), optional :: server, tls_ca, client_cert, client_key, token
    logical, intent(in), optional :: local, cpu_only, tls
    integer, intent(in), optional :: threads
    real(real64), intent(in), optional :: retry_seconds
    integer, intent(out), optional :: stat
    character(:, kind=c_char), allocatable, target :: server_c, tls_ca_c, client_cert_c, client_key_c, token_c
    type(c_options) :: options

    options = c_options(size=c_sizeof(options), local=flag(local), cpu_only=flag(cpu_only), tls=flag(tls))
    options%server = to_c(server, server_c)
    options%tls_ca = to_c(tls_ca, tls_ca_c)
    options%client_cert = to_c(client_cert, client_cert_c)
    options%client_key = to_c(client_key, client_key_c)
    options%token = to_c(token, token_c)
    if (present(threads)) options%threads = threads
    if (present(retry_seconds)) options%retry_seconds = merge(retry_seconds, -1.0_real64, retry_seconds > 0)
    call self%free()
    call check(c_connect(options, self%handle), stat)
  end subroutine

  subroutine free_client(self)
    class(mcpi_client), intent(inout) :: self

    call c_client_free(self%handle)
    self%handle = c_null_ptr
  end subroutine

  subroutine define(self, text, stat)
    class(mcpi_model), intent(inout) :: self
    character(*), intent(in) :: text
    integer, intent(out), optional :: stat

    call self%free()
    call check(c_model_new(trim(text)//c_null_char, self%handle), stat)
  end subroutine

  subroutine over(self, range, stat)
    class(mcpi_model), intent(inout) :: self
    character(*), intent(in) :: range
    integer, intent(out), optional :: stat

    call check(c_model_over(self%handle, trim(range)//c_null_char), stat)
  end subroutine

  subroutine set(self, name, value, stat)
    class(mcpi_model), intent(inout) :: self
    character(*), intent(in) :: name
    real(real64), intent(in) :: value
    integer, intent(out), optional :: stat

    call check(c_model_set(self%handle, trim(name)//c_null_char, value), stat)
  end subroutine

  subroutine set_data(self, name, values, stat)
    class(mcpi_model), intent(inout) :: self
    character(*), intent(in) :: name
    real(real64), intent(in) :: values(:)
    integer, intent(out), optional :: stat

    call check(c_model_data(self%handle, trim(name)//c_null_char, values, size(values, kind=c_size_t)), stat)
  end subroutine

  ! values(i, j) is the model's name[i, j]. Fortran stores it column by column, and C takes it row by row.
  subroutine set_matrix(self, name, values, stat)
    class(mcpi_model), intent(inout) :: self
    character(*), intent(in) :: name
    real(real64), intent(in) :: values(:, :)
    integer, intent(out), optional :: stat
    real(real64), allocatable :: by_rows(:, :)

    allocate (by_rows, source=transpose(values))
    call check(c_model_matrix(self%handle, trim(name)//c_null_char, by_rows, size(values, 1, c_size_t), &
                              size(values, 2, c_size_t)), stat)
  end subroutine

  subroutine free_model(self)
    class(mcpi_model), intent(inout) :: self

    call c_model_free(self%handle)
    self%handle = c_null_ptr
  end subroutine

  ! Estimates pi if there is no model. To continue from an estimate, pass its state and another variable.
  subroutine run(self, estimate, model, samples, tolerance, relative_tolerance, seconds, sampler, seed, &
                 replicates, confidence, anytime, single_precision, device, state, on_progress, stat, &
                 distribution, pilot_updates, adapt, derivatives, second_derivatives, sensitivity)
    class(mcpi_client), intent(in) :: self
    type(mcpi_estimate), intent(out) :: estimate
    type(mcpi_model), intent(in), optional :: model
    integer(int64), intent(in), optional :: samples, seed
    real(real64), intent(in), optional :: tolerance, relative_tolerance, seconds, confidence
    character(*), intent(in), optional :: sampler, derivatives, second_derivatives
    integer, intent(in), optional :: replicates, device
    logical, intent(in), optional :: anytime, single_precision, distribution, pilot_updates, adapt
    logical, intent(in), optional :: sensitivity
    integer(int8), intent(in), optional, contiguous, target :: state(:)
    procedure(mcpi_progress), optional :: on_progress
    integer, intent(out), optional :: stat
    character(:, kind=c_char), allocatable, target :: sampler_c, derivatives_c, second_derivatives_c
    type(listener), target :: caller
    type(c_job) :: job
    type(c_ptr) :: answer

    job = new_job(model, samples, seed, replicates, single_precision, device)
    job%sampler = to_c(sampler, sampler_c)
    job%anytime = flag(anytime)
    job%distribution = flag(distribution)
    job%pilot_updates = flag(pilot_updates)
    job%adapt = flag(adapt)
    job%derivatives = to_c(derivatives, derivatives_c)
    job%second_derivatives = to_c(second_derivatives, second_derivatives_c)
    job%sensitivity = flag(sensitivity)
    if (present(tolerance)) job%tolerance = tolerance
    if (present(relative_tolerance)) job%relative_tolerance = relative_tolerance
    if (present(seconds)) job%seconds = seconds
    if (present(confidence)) job%confidence = confidence
    if (present(state)) job%state_size = size(state)
    if (job%state_size > 0) job%state = c_loc(state)
    if (present(on_progress)) then
      caller%hear => on_progress
      job%on_progress = c_funloc(relay)
      job%context = c_loc(caller)
    end if

    call check(c_run(self%handle, job, answer), stat)
    if (c_associated(answer)) call copy_estimate(answer, estimate)
    call c_estimate_free(answer)
  end subroutine

  ! values(i, j) is result i of sample j. It is left unallocated after a failure.
  subroutine sample(self, values, model, samples, sampler, seed, replicates, single_precision, device, stat)
    class(mcpi_client), intent(in) :: self
    real(real64), allocatable, intent(out) :: values(:, :)
    type(mcpi_model), intent(in) :: model
    integer(int64), intent(in), optional :: samples, seed
    character(*), intent(in), optional :: sampler
    integer, intent(in), optional :: replicates, device
    logical, intent(in), optional :: single_precision
    integer, intent(out), optional :: stat
    character(:, kind=c_char), allocatable, target :: sampler_c
    type(row_store), target :: store
    type(c_job) :: job
    integer(c_int) :: status

    job = new_job(model, samples, seed, replicates, single_precision, device)
    job%sampler = to_c(sampler, sampler_c)
    job%context = c_loc(store)
    status = c_sample(self%handle, job, c_funloc(store_rows))
    call check(status, stat)
    if (status == mcpi_ok) call move_alloc(store%values, values)
  end subroutine

  type(c_job) function new_job(model, samples, seed, replicates, single_precision, device) result(job)
    type(mcpi_model), intent(in), optional :: model
    integer(int64), intent(in), optional :: samples, seed
    integer, intent(in), optional :: replicates, device
    logical, intent(in), optional :: single_precision

    job = c_job(size=c_sizeof(job), keep_zero_seed=flag(present(seed)), single_precision=flag(single_precision))
    if (present(model)) then
      job%model = model%handle
      if (.not. c_associated(job%model)) error stop "mcpi: the model is not defined"  ! C would estimate pi.
    end if
    if (present(samples)) job%samples = samples
    if (present(seed)) job%seed = seed
    if (present(replicates)) job%replicates = replicates
    if (present(device)) job%device = device
  end function

  integer(c_int) function store_rows(rows, context) bind(c, name="")
    type(c_rows), intent(in) :: rows
    type(c_ptr), value :: context
    type(row_store), pointer :: store
    real(c_double), pointer :: given(:, :)

    call c_f_pointer(context, store)
    call c_f_pointer(rows%values, given, [rows%name_count, rows%row_count])
    if (.not. allocated(store%values)) allocate (store%values(rows%name_count, rows%samples))
    store%values(:, store%filled + 1:store%filled + rows%row_count) = given
    store%filled = store%filled + rows%row_count
    store_rows = 0
  end function

  integer(c_int) function relay(update, context) bind(c, name="")
    type(c_ptr), value :: update, context
    type(listener), pointer :: caller
    type(mcpi_estimate) :: estimate
    logical :: cancel

    call c_f_pointer(context, caller)
    call copy_estimate(update, estimate)
    cancel = .false.
    call caller%hear(estimate, cancel)
    relay = flag(cancel)
  end function

  subroutine copy_estimate(address, estimate)
    type(c_ptr), intent(in) :: address
    type(mcpi_estimate), intent(out) :: estimate
    type(c_estimate), pointer :: given
    integer(int8), pointer :: bytes(:)

    call c_f_pointer(address, given)
    estimate = mcpi_estimate(samples=given%samples, hits=given%hits, seed=given%seed, progress=given%progress, &
                             elapsed_seconds=given%elapsed_seconds, stop_reason=given%stop_reason, &
                             tolerance_missed=given%tolerance_missed /= 0, &
                             effective_samples=given%effective_samples, pilot_samples=given%pilot_samples, &
                             pilot_running=given%pilot_running /= 0, pilot_seconds=given%pilot_seconds)
    estimate%device = from_c(given%device)
    call c_f_pointer(given%state, bytes, [given%state_size])
    estimate%state = bytes

    allocate (estimate%results(given%result_count), estimate%warnings(given%warning_count), &
              estimate%histograms(given%histogram_count), estimate%derivatives(given%derivative_count), &
              estimate%sensitivities(given%sensitivity_count))
    call copy_result(addresses_in(given%results, given%result_count), estimate%results)
    call copy_warning(addresses_in(given%warnings, given%warning_count), estimate%warnings)
    call copy_histogram(addresses_in(given%histograms, given%histogram_count), estimate%histograms)
    call copy_derivative(addresses_in(given%derivatives, given%derivative_count), estimate%derivatives)
    call copy_sensitivity(addresses_in(given%sensitivities, given%sensitivity_count), estimate%sensitivities)
    if (c_associated(given%adaptation)) call copy_adaptation(given%adaptation, estimate%adaptation)
  end subroutine

  subroutine copy_adaptation(address, adaptation)
    type(c_ptr), intent(in) :: address
    type(mcpi_adaptation), allocatable, intent(out) :: adaptation
    type(c_adaptation), pointer :: given

    call c_f_pointer(address, given)
    allocate (adaptation)
    adaptation%description = from_c(given%description)
    adaptation%gain = given%gain
    adaptation%settled = given%settled /= 0
    allocate (adaptation%changes(given%change_count))
    call copy_word(addresses_in(given%changes, given%change_count), adaptation%changes)
  end subroutine

  impure elemental subroutine copy_word(address, word)
    type(c_ptr), intent(in) :: address
    character(*), intent(out) :: word

    word = from_c(address)
  end subroutine

  impure elemental subroutine copy_result(address, result)
    type(c_ptr), intent(in) :: address
    type(mcpi_result), intent(out) :: result
    type(c_result), pointer :: given

    call c_f_pointer(address, given)
    result = mcpi_result(null(), given%value, given%standard_error, given%lower, given%upper, &
                         given%exact /= 0, given%tolerance_missed /= 0)
    result%name = from_c(given%name)
  end subroutine

  impure elemental subroutine copy_warning(address, warning)
    type(c_ptr), intent(in) :: address
    type(mcpi_warning), intent(out) :: warning
    type(c_warning), pointer :: given

    call c_f_pointer(address, given)
    warning%result = from_c(given%result)
    warning%message = from_c(given%message)
    warning%code = given%code
  end subroutine

  impure elemental subroutine copy_histogram(address, histogram)
    type(c_ptr), intent(in) :: address
    type(mcpi_histogram), intent(out) :: histogram
    type(c_histogram), pointer :: given
    real(c_double), pointer :: edges(:)

    call c_f_pointer(address, given)
    histogram%name = from_c(given%name)
    histogram%variable = from_c(given%variable)
    histogram%integral = given%integral /= 0
    call c_f_pointer(given%edges, edges, [given%bin_count + 1])
    histogram%edges = edges
    allocate (histogram%bins(given%bin_count))
    call copy_result(addresses_in(given%bins, given%bin_count), histogram%bins)
    call copy_result(given%below, histogram%below)
    call copy_result(given%above, histogram%above)
  end subroutine

  impure elemental subroutine copy_derivative(address, derivative)
    type(c_ptr), intent(in) :: address
    type(mcpi_derivative), intent(out) :: derivative
    type(c_derivative), pointer :: given

    call c_f_pointer(address, given)
    derivative%result = int(given%result) + 1
    derivative%of = from_c(given%of)
    allocate (derivative%params(given%param_count))
    call copy_word(addresses_in(given%params, given%param_count), derivative%params)
    derivative%method = given%method
    derivative%step = given%step
    derivative%bias = given%bias
  end subroutine

  impure elemental subroutine copy_sensitivity(address, sensitivity)
    type(c_ptr), intent(in) :: address
    type(mcpi_sensitivity), intent(out) :: sensitivity
    type(c_sensitivity), pointer :: given

    call c_f_pointer(address, given)
    sensitivity%of = from_c(given%of)
    sensitivity%input = from_c(given%input)
    sensitivity%first = int(given%first) + 1
    sensitivity%total = int(given%total) + 1
  end subroutine

  subroutine check(status, stat)
    integer(c_int), intent(in) :: status
    integer, intent(out), optional :: stat

    if (present(stat)) then
      stat = status
    else if (status /= mcpi_ok) then
      write (error_unit, "(2a)") "mcpi: ", mcpi_last_error()
      error stop 1
    end if
  end subroutine
end module
