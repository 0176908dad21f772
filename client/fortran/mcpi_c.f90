! mcpi.h, word for word. Programs use the module mcpi instead.
module mcpi_c
  use, intrinsic :: iso_c_binding
  implicit none

  type, bind(c) :: c_options
    integer(c_size_t) :: size = 0
    type(c_ptr) :: server = c_null_ptr
    integer(c_int32_t) :: local = 0, threads = 0, cpu_only = 0, tls = 0
    type(c_ptr) :: tls_ca = c_null_ptr, client_cert = c_null_ptr, client_key = c_null_ptr, token = c_null_ptr
    real(c_double) :: retry_seconds = 0
  end type

  type, bind(c) :: c_result
    type(c_ptr) :: name
    real(c_double) :: value, standard_error, lower, upper
    integer(c_int32_t) :: exact, tolerance_missed
  end type

  type, bind(c) :: c_histogram
    type(c_ptr) :: name, variable, bins
    integer(c_size_t) :: bin_count
    type(c_ptr) :: edges, below, above
    integer(c_int32_t) :: integral
  end type

  type, bind(c) :: c_warning
    type(c_ptr) :: result, message
    integer(c_int32_t) :: code
  end type

  type, bind(c) :: c_adaptation
    type(c_ptr) :: changes
    integer(c_size_t) :: change_count
    type(c_ptr) :: description
    real(c_double) :: gain
    integer(c_int32_t) :: settled
  end type

  type, bind(c) :: c_derivative
    integer(c_size_t) :: result
    type(c_ptr) :: of, params
    integer(c_size_t) :: param_count
    integer(c_int32_t) :: method
    real(c_double) :: step, bias
  end type

  type, bind(c) :: c_sensitivity
    type(c_ptr) :: of, input
    integer(c_size_t) :: first, total
  end type

  type, bind(c) :: c_estimate
    type(c_ptr) :: results
    integer(c_size_t) :: result_count
    type(c_ptr) :: warnings
    integer(c_size_t) :: warning_count
    integer(c_int64_t) :: samples, hits, seed
    type(c_ptr) :: device
    real(c_double) :: elapsed_seconds, progress
    integer(c_int32_t) :: stop_reason, tolerance_missed
    type(c_ptr) :: state
    integer(c_size_t) :: state_size
    type(c_ptr) :: histograms
    integer(c_size_t) :: histogram_count
    real(c_double) :: effective_samples
    integer(c_int64_t) :: pilot_samples
    integer(c_int32_t) :: pilot_running
    real(c_double) :: pilot_seconds
    type(c_ptr) :: adaptation, derivatives
    integer(c_size_t) :: derivative_count
    type(c_ptr) :: sensitivities
    integer(c_size_t) :: sensitivity_count
  end type

  type, bind(c) :: c_job
    integer(c_size_t) :: size = 0
    type(c_ptr) :: model = c_null_ptr
    integer(c_int64_t) :: samples = 0
    real(c_double) :: tolerance = 0, relative_tolerance = 0, seconds = 0
    type(c_ptr) :: sampler = c_null_ptr
    integer(c_int64_t) :: seed = 0
    integer(c_int32_t) :: keep_zero_seed = 0, replicates = 0
    real(c_double) :: confidence = 0
    integer(c_int32_t) :: anytime = 0, single_precision = 0
    type(c_ptr) :: state = c_null_ptr
    integer(c_size_t) :: state_size = 0
    type(c_funptr) :: on_progress = c_null_funptr
    type(c_ptr) :: context = c_null_ptr
    integer(c_int64_t) :: device = 0
    integer(c_int32_t) :: distribution = 0, pilot_updates = 0
    integer(c_int64_t) :: adapt = 0
    type(c_ptr) :: derivatives = c_null_ptr, second_derivatives = c_null_ptr
    integer(c_int64_t) :: sensitivity = 0
  end type

  type, bind(c) :: c_rows
    type(c_ptr) :: names
    integer(c_size_t) :: name_count
    type(c_ptr) :: values
    integer(c_size_t) :: row_count
    integer(c_int64_t) :: samples, seed
    type(c_ptr) :: warnings
    integer(c_size_t) :: warning_count
  end type

  interface
    type(c_ptr) function c_last_error() bind(c, name="mcpi_last_error")
      import
    end function

    integer(c_int) function c_connect(options, client) bind(c, name="mcpi_connect")
      import
      type(c_options), intent(in) :: options
      type(c_ptr), intent(out) :: client
    end function

    subroutine c_client_free(client) bind(c, name="mcpi_client_free")
      import
      type(c_ptr), value :: client
    end subroutine

    integer(c_int) function c_model_new(text, model) bind(c, name="mcpi_model_new")
      import
      character(kind=c_char), intent(in) :: text(*)
      type(c_ptr), intent(out) :: model
    end function

    subroutine c_model_free(model) bind(c, name="mcpi_model_free")
      import
      type(c_ptr), value :: model
    end subroutine

    integer(c_int) function c_model_over(model, range) bind(c, name="mcpi_model_over")
      import
      type(c_ptr), value :: model
      character(kind=c_char), intent(in) :: range(*)
    end function

    integer(c_int) function c_model_set(model, name, value) bind(c, name="mcpi_model_set")
      import
      type(c_ptr), value :: model
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), value :: value
    end function

    integer(c_int) function c_model_data(model, name, values, count) bind(c, name="mcpi_model_data")
      import
      type(c_ptr), value :: model
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), intent(in) :: values(*)
      integer(c_size_t), value :: count
    end function

    integer(c_int) function c_model_matrix(model, name, values, rows, columns) bind(c, name="mcpi_model_matrix")
      import
      type(c_ptr), value :: model
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), intent(in) :: values(*)
      integer(c_size_t), value :: rows, columns
    end function

    integer(c_int) function c_run(client, job, estimate) bind(c, name="mcpi_run")
      import
      type(c_ptr), value :: client
      type(c_job), intent(in) :: job
      type(c_ptr), intent(out) :: estimate
    end function

    integer(c_int) function c_sample(client, job, reader) bind(c, name="mcpi_sample")
      import
      type(c_ptr), value :: client
      type(c_job), intent(in) :: job
      type(c_funptr), value :: reader
    end function

    subroutine c_estimate_free(estimate) bind(c, name="mcpi_estimate_free")
      import
      type(c_ptr), value :: estimate
    end subroutine

    integer(c_size_t) function c_strlen(text) bind(c, name="strlen")
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  function from_c(address) result(text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)

    call c_f_pointer(address, letters, [c_strlen(address)])
    allocate (character(size(letters)) :: text)
    if (size(letters) > 0) text = transfer(letters, text)
  end function

  ! The entries of an array of pointers, whose own address may be NULL if it is empty.
  function addresses_in(array, count) result(addresses)
    type(c_ptr), intent(in) :: array
    integer(c_size_t), intent(in) :: count
    type(c_ptr) :: addresses(count)
    type(c_ptr), pointer :: entries(:)

    if (count == 0) return
    call c_f_pointer(array, entries, [count])
    addresses = entries
  end function

  ! The address of a copy of `text` that lasts as long as `store`, or NULL if `text` is absent.
  type(c_ptr) function to_c(text, store)
    character(*), intent(in), optional :: text
    character(:, kind=c_char), allocatable, target, intent(inout) :: store

    to_c = c_null_ptr
    if (.not. present(text)) return
    store = trim(text)//c_null_char
    to_c = c_loc(store)
  end function

  integer(c_int32_t) function flag(wanted)
    logical, intent(in), optional :: wanted

    flag = 0
    if (present(wanted)) flag = merge(1, 0, wanted)
  end function
end module
