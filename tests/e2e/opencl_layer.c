/* An OpenCL layer that disguises the devices beneath it, or breaks them, as the words in the variable ACT_AS
 * say:
 *
 *   gpu          they are GPUs
 *   no-doubles   they have no extensions
 *   bad-build    every program has a syntax error
 *   slow-build   no program is made for ten minutes
 *   lost         a launch fails, once a file named by ACT_WHEN exists
 *   full         likewise, for want of memory
 */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const cl_icd_dispatch* below;
static cl_icd_dispatch own;

static int acts_as(const char* word) { return strstr(getenv("ACT_AS"), word) != NULL; }

static cl_int device_info(cl_device_id device, cl_device_info name, size_t size, void* value,
                          size_t* needed) {
  const cl_int status = below->clGetDeviceInfo(device, name, size, value, needed);
  if (value && name == CL_DEVICE_TYPE && acts_as("gpu")) *(cl_device_type*)value = CL_DEVICE_TYPE_GPU;
  if (value && name == CL_DEVICE_EXTENSIONS && acts_as("no-doubles")) memset(value, ' ', size - 1);
  return status;
}

static cl_program create_program(cl_context context, cl_uint count, const char** texts, const size_t* sizes,
                                 cl_int* status) {
  if (acts_as("slow-build")) sleep(600);
  const char* broken = "this is no program";
  return acts_as("bad-build") ? below->clCreateProgramWithSource(context, 1, &broken, NULL, status)
                              : below->clCreateProgramWithSource(context, count, texts, sizes, status);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t* offset,
                     const size_t* grid, const size_t* group, cl_uint waits, const cl_event* awaited,
                     cl_event* event) {
  if (acts_as("lost") && access(getenv("ACT_WHEN"), F_OK) == 0) return CL_OUT_OF_RESOURCES;
  if (acts_as("full") && access(getenv("ACT_WHEN"), F_OK) == 0) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return below->clEnqueueNDRangeKernel(queue, kernel, axes, offset, grid, group, waits, awaited, event);
}

cl_int clGetLayerInfo(cl_layer_info name, size_t size, void* value, size_t* needed) {
  if (name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  if (value && size >= sizeof(cl_layer_api_version)) *(cl_layer_api_version*)value = CL_LAYER_API_VERSION_100;
  if (needed) *needed = sizeof(cl_layer_api_version);
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* target, cl_uint* own_entries,
                   const cl_icd_dispatch** dispatch) {
  below = target;
  own.clGetDeviceInfo = device_info;
  own.clCreateProgramWithSource = create_program;
  own.clEnqueueNDRangeKernel = launch;
  *own_entries = entries < sizeof own / sizeof(void*) ? entries : sizeof own / sizeof(void*);
  *dispatch = &own;
  return CL_SUCCESS;
}
