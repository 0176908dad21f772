// Khronos's C++ bindings, over a library that is loaded at the first call so that mcpi starts without it.
#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/opencl.h>

#include <algorithm>
#include <string_view>

#include "core/error.h"

namespace mcpi::gpu::opencl {

// Fails with kNoDevice if the library is missing, or too old to have the function.
void* find_function(const char* name);

template <std::size_t kSize>
struct Name {
  constexpr Name(const char (&name)[kSize]) { std::ranges::copy(name, text); }
  char text[kSize]{};
};

template <Name kName, class Function>
struct Loaded;

template <Name kName, class Result, class... Parameters>
struct Loaded<kName, Result(Parameters...)> {
  static Result call(Parameters... arguments) {
    static const auto function = reinterpret_cast<Result (*)(Parameters...)>(find_function(kName.text));
    return function(arguments...);
  }
};

}  // namespace mcpi::gpu::opencl

// The bindings call these in place of the library's own. Any other that they came to need would fail to link.
#define MCPI_LOADED(name) mcpi::gpu::opencl::Loaded<#name, decltype(name)>::call
#define clBuildProgram MCPI_LOADED(clBuildProgram)
#define clCreateBuffer MCPI_LOADED(clCreateBuffer)
#define clCreateCommandQueue MCPI_LOADED(clCreateCommandQueue)
#define clCreateContext MCPI_LOADED(clCreateContext)
#define clCreateKernel MCPI_LOADED(clCreateKernel)
#define clCreateKernelsInProgram MCPI_LOADED(clCreateKernelsInProgram)
#define clCreateProgramWithSource MCPI_LOADED(clCreateProgramWithSource)
#define clEnqueueFillBuffer MCPI_LOADED(clEnqueueFillBuffer)
#define clEnqueueMarkerWithWaitList MCPI_LOADED(clEnqueueMarkerWithWaitList)
#define clEnqueueNDRangeKernel MCPI_LOADED(clEnqueueNDRangeKernel)
#define clEnqueueReadBuffer MCPI_LOADED(clEnqueueReadBuffer)
#define clFinish MCPI_LOADED(clFinish)
#define clFlush MCPI_LOADED(clFlush)
#define clGetDeviceIDs MCPI_LOADED(clGetDeviceIDs)
#define clGetDeviceInfo MCPI_LOADED(clGetDeviceInfo)
#define clGetKernelInfo MCPI_LOADED(clGetKernelInfo)
#define clGetKernelWorkGroupInfo MCPI_LOADED(clGetKernelWorkGroupInfo)
#define clGetPlatformIDs MCPI_LOADED(clGetPlatformIDs)
#define clGetPlatformInfo MCPI_LOADED(clGetPlatformInfo)
#define clGetProgramBuildInfo MCPI_LOADED(clGetProgramBuildInfo)
#define clGetProgramInfo MCPI_LOADED(clGetProgramInfo)
#define clReleaseCommandQueue MCPI_LOADED(clReleaseCommandQueue)
#define clReleaseContext MCPI_LOADED(clReleaseContext)
#define clReleaseDevice MCPI_LOADED(clReleaseDevice)
#define clReleaseEvent MCPI_LOADED(clReleaseEvent)
#define clReleaseKernel MCPI_LOADED(clReleaseKernel)
#define clReleaseMemObject MCPI_LOADED(clReleaseMemObject)
#define clReleaseProgram MCPI_LOADED(clReleaseProgram)
#define clRetainCommandQueue MCPI_LOADED(clRetainCommandQueue)
#define clRetainContext MCPI_LOADED(clRetainContext)
#define clRetainDevice MCPI_LOADED(clRetainDevice)
#define clRetainEvent MCPI_LOADED(clRetainEvent)
#define clRetainKernel MCPI_LOADED(clRetainKernel)
#define clRetainMemObject MCPI_LOADED(clRetainMemObject)
#define clRetainProgram MCPI_LOADED(clRetainProgram)
#define clSetKernelArg MCPI_LOADED(clSetKernelArg)
#define clWaitForEvents MCPI_LOADED(clWaitForEvents)

// Under another name, or the linker would mix these with the bindings of a program that embeds mcpi.
#define cl mcpi_cl
#include <CL/opencl.hpp>
#undef cl

namespace mcpi::gpu::opencl {

namespace cl = ::mcpi_cl;

// Running out of memory fails one job. Any other failure is `otherwise`, which for work under way means that
// the device is lost.
Error error_of(const cl::Error& error, std::string_view doing,
               Error::Kind otherwise = Error::Kind::kUnavailable);

template <class Work>
auto checked(std::string_view doing, const Work& work) {
  try {
    return work();
  } catch (const cl::Error& error) {
    throw error_of(error, doing);
  }
}

}  // namespace mcpi::gpu::opencl
