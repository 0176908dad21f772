#include "client/c/mcpi.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <span>
#include <stdexcept>

#include "client/c/translate.h"
#include "client/limits.h"

// NOLINTBEGIN(readability-identifier-naming): the C header names these.
struct mcpi_client {
  mcpi::client::Client client;
};

struct mcpi_model {
  mcpi::v1::Model message;
};
// NOLINTEND(readability-identifier-naming)

namespace mcpi::c {
namespace {

// Of a fixed size, so that a lack of memory can be reported too. A server's messages are under 2 KB.
thread_local std::array<char, 4096> last_error;

mcpi_status report(mcpi_status status, const char* message) {
  std::snprintf(last_error.data(), last_error.size(), "%s", message);
  return status;
}

mcpi_status status_of(client::Error::Kind kind) {
  using enum client::Error::Kind;
  switch (kind) {
    case kBadInput: return MCPI_BAD_INPUT;
    case kBadState: return MCPI_BAD_STATE;
    case kNoDevice: return MCPI_NO_DEVICE;
    case kFull: return MCPI_FULL;
    case kUnauthenticated: return MCPI_UNAUTHENTICATED;
    case kUnavailable: return MCPI_UNAVAILABLE;
    default: return MCPI_FAILED;
  }
}

// Every entry point that can fail runs inside this.
template <class Body>
mcpi_status guarded(const Body& body) noexcept {
  try {
    body();
    return MCPI_OK;
  } catch (const client::Error& error) {
    return report(status_of(error.kind()), error.what());
  } catch (const std::invalid_argument& error) {
    return report(MCPI_BAD_INPUT, error.what());
  } catch (const std::exception& error) {
    return report(MCPI_FAILED, error.what());
  } catch (...) {
    return report(MCPI_FAILED, "a callback threw an exception");
  }
}

template <class T>
T* required(T* pointer, const char* name) {
  if (pointer == nullptr) throw std::invalid_argument(std::string(name) + " is NULL");
  return pointer;
}

// The caller may have been compiled against an older header or a newer one. Fields that it lacks are zero,
// and it must have left at zero those that this library lacks.
template <class Struct>
Struct sized_copy(const Struct* given, const std::string& name) {
  Struct copy{};
  if (given == nullptr) return copy;
  if (given->size < sizeof given->size || given->size > 4096) {
    throw std::invalid_argument("set the size in " + name + " to sizeof(" + name + ")");
  }
  const std::span bytes(reinterpret_cast<const char*>(given), given->size);
  const std::size_t known = std::min(bytes.size(), sizeof copy);
  if (std::ranges::any_of(bytes.subspan(known), [](char byte) { return byte != 0; })) {
    throw std::invalid_argument(name + " sets a field that needs a newer mcpi library");
  }
  std::memcpy(&copy, bytes.data(), known);
  return copy;
}

template <class Entry>
Entry& entry_named(google::protobuf::RepeatedPtrField<Entry>& entries, const char* name) {
  const std::string text = text_of(required(name, "name"));
  for (Entry& entry : entries) {
    if (entry.name() == text) return entry;
  }
  Entry& added = *entries.Add();
  added.set_name(text);
  return added;
}

bool fits_a_table(std::size_t rows, std::size_t columns) {
  return rows > 0 && columns > 0 && rows <= client::kMostDataValues / columns;
}

[[noreturn]] void refuse_table(const std::string& size) {
  throw std::invalid_argument("a table has from 1 to " + std::to_string(client::kMostDataValues) +
                              " values, not " + size);
}

v1::DataTable& fill_table(mcpi_model* model, const char* name, const double* values, std::size_t count) {
  const std::span given(required(values, "values"), count);
  v1::DataTable& table = entry_named(*required(model, "model")->message.mutable_data(), name);
  table.mutable_values()->Assign(given.begin(), given.end());
  return table;
}

template <class Request>
Request with_model(Request request, const mcpi_job& job) {
  if (job.model != nullptr) {
    *request.mutable_model() = job.model->message;
    if (job.single_precision != 0) request.mutable_model()->set_precision(v1::PRECISION_SINGLE);
  }
  return request;
}

// A program that has not asked about pilots may count on every estimate having results.
bool can_take(const mcpi_job& job, const v1::EstimateResponse& estimate) {
  return job.pilot_updates != 0 || !estimate.pilot().running();
}

v1::EstimateResponse run(const client::Client& client, const mcpi_job& job) {
  const std::stop_source stop;
  const auto on_update = [&](const v1::EstimateResponse& update) {
    if (job.on_progress == nullptr || stop.stop_requested() || !can_take(job, update)) return;
    const Estimate estimate(update);
    if (job.on_progress(&estimate, job.context) != 0) stop.request_stop();
  };
  v1::EstimateResponse last = client.estimate(with_model(to_request(job), job), on_update, stop.get_token());
  if (!can_take(job, last)) throw std::runtime_error("the job was cancelled before its first estimate");
  return last;
}

void sample(const client::Client& client, const mcpi_job& job, mcpi_row_reader read) {
  struct Enough : std::exception {};
  const auto on_rows = [&](const v1::SampleResponse& message) {
    const Rows rows(message);
    if (read(&rows, job.context) != 0) throw Enough();
  };
  try {
    client.sample(with_model(to_sample_request(job), job), on_rows);
  } catch (const Enough&) {
    return;
  }
}

}  // namespace
}  // namespace mcpi::c

using mcpi::c::entry_named;
using mcpi::c::fill_table;
using mcpi::c::fits_a_table;
using mcpi::c::guarded;
using mcpi::c::refuse_table;
using mcpi::c::required;
using mcpi::c::sized_copy;
using mcpi::c::text_of;

const char* mcpi_last_error() { return mcpi::c::last_error.data(); }

mcpi_status mcpi_connect(const mcpi_options* options, mcpi_client** client) {
  return guarded([&] {
    *required(client, "client") = nullptr;
    *client = new mcpi_client{mcpi::client::Client(mcpi::c::to_options(sized_copy(options, "mcpi_options")))};
  });
}

void mcpi_client_free(mcpi_client* client) { delete client; }

mcpi_status mcpi_model_new(const char* text, mcpi_model** model) {
  return guarded([&] {
    *required(model, "model") = nullptr;
    mcpi::v1::Model message;
    message.set_text(text_of(required(text, "text")));
    *model = new mcpi_model{std::move(message)};
  });
}

void mcpi_model_free(mcpi_model* model) { delete model; }

mcpi_status mcpi_model_over(mcpi_model* model, const char* range) {
  return guarded([&] { required(model, "model")->message.add_variables(text_of(required(range, "range"))); });
}

mcpi_status mcpi_model_set(mcpi_model* model, const char* name, double value) {
  return guarded(
      [&] { entry_named(*required(model, "model")->message.mutable_settings(), name).set_value(value); });
}

mcpi_status mcpi_model_data(mcpi_model* model, const char* name, const double* values, size_t count) {
  return guarded([&] {
    if (!fits_a_table(count, 1)) refuse_table(std::to_string(count));
    fill_table(model, name, values, count).clear_columns();
  });
}

mcpi_status mcpi_model_matrix(mcpi_model* model, const char* name, const double* values, size_t rows,
                              size_t columns) {
  return guarded([&] {
    if (!fits_a_table(rows, columns)) refuse_table(std::to_string(rows) + " by " + std::to_string(columns));
    fill_table(model, name, values, rows * columns).set_columns(columns);
  });
}

mcpi_status mcpi_run(const mcpi_client* client, const mcpi_job* job, const mcpi_estimate** estimate) {
  return guarded([&] {
    *required(estimate, "estimate") = nullptr;
    *estimate = new mcpi::c::Estimate(
        mcpi::c::run(required(client, "client")->client, sized_copy(required(job, "job"), "mcpi_job")));
  });
}

mcpi_status mcpi_sample(const mcpi_client* client, const mcpi_job* job, mcpi_row_reader read) {
  return guarded([&] {
    mcpi::c::sample(required(client, "client")->client, sized_copy(required(job, "job"), "mcpi_job"),
                    required(read, "read"));
  });
}

void mcpi_estimate_free(const mcpi_estimate* estimate) {
  delete static_cast<const mcpi::c::Estimate*>(estimate);
}
