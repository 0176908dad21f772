#include "cluster/device_host.h"

#include <future>

#include "cluster/encoding.h"

namespace mcpi::cluster {

DeviceHost::DeviceHost(Backends backends, std::function<void(Message)> send)
    : send_(std::move(send)), backends_(std::move(backends)) {
  for (const auto& backend : backends_.list) lanes_.push_back({backend->device().slots});
}

DeviceHost::~DeviceHost() {
  const auto stopped = std::make_shared<std::promise<void>>();
  strand_.post([this, stopped] {
    problems_.clear();
    for (Lane& lane : lanes_) lane.waiting.clear();
    stopped->set_value();
  });
  stopped->get_future().wait();
  backends_.list.clear();  // Slices in flight still call back, so the rest must outlive them.
}

void DeviceHost::describe_devices(wire::Hello& hello) const {
  for (const auto& backend : backends_.list) *hello.add_devices() = encode(*backend);
}

void DeviceHost::obey(wire::Order order) {
  strand_.post([this, order = std::move(order)] {
    if (order.has_define()) {
      problems_[order.define().id()].problem = attempt([&] { return decode(order.define().problem()); });
    } else if (order.has_call()) {
      order.call().has_slice() ? enqueue(order.call()) : prepare(order.call());
    } else {
      problems_.erase(order.release());
    }
  });
}

void DeviceHost::prepare(const wire::Call& call) {
  const std::variant<Problem, Error>& problem = problems_.at(call.problem()).problem;
  if (const Error* error = std::get_if<Error>(&problem)) {
    answer(call.id(), *error);
    return;
  }
  Backend& backend = *backends_.list.at(call.device());
  backend.prepare(std::get<Problem>(problem), [this, call, &backend](auto outcome) {
    if (const Error* error = std::get_if<Error>(&outcome)) {
      answer(call.id(), *error);
      return;
    }
    strand_.post([this, call, &backend, kernel = std::get<0>(std::move(outcome))] {
      const auto held = problems_.find(call.problem());
      if (held == problems_.end()) return;  // One end is shutting down.
      held->second.kernels[call.device()] = kernel;
      wire::Reply reply;
      reply.mutable_prepared()->set_nominal_rate(kernel->nominal_rate());
      reply.mutable_prepared()->set_least_slice(kernel->least_slice());
      *reply.mutable_prepared()->mutable_usage() = encode_usage(backend);
      answer(call.id(), std::move(reply));
    });
  });
}

void DeviceHost::enqueue(const wire::Call& call) {
  const std::shared_ptr<Kernel>& kernel = problems_.at(call.problem()).kernels.at(call.device());
  const Waiting slice{call.id(), kernel, decode(call.slice())};
  if (is_slow(*kernel, backends_.list.at(call.device())->device())) {
    run(slice, [] {});
  } else {
    lanes_[call.device()].waiting.push_back(slice);
    start_slices(call.device());
  }
}

void DeviceHost::start_slices(u32 device) {
  Lane& lane = lanes_[device];
  for (; lane.free_slots > 0 && !lane.waiting.empty(); lane.waiting.pop_front()) {
    --lane.free_slots;
    run(lane.waiting.front(), [this, device] {
      ++lanes_[device].free_slots;
      start_slices(device);
    });
  }
}

void DeviceHost::run(const Waiting& slice, std::function<void()> then) {
  slice.kernel->run(slice.slice, [this, slice, then = std::move(then)](auto outcome) {
    strand_.post(then);
    if (const Error* error = std::get_if<Error>(&outcome)) {
      answer(slice.call, *error);
    } else {
      wire::Reply reply;
      *reply.mutable_tally() = encode(std::get<Tally>(outcome));
      answer(slice.call, std::move(reply));
    }
  });
}

void DeviceHost::answer(u64 call, wire::Reply reply) const {
  reply.set_call(call);
  wire::Report report;
  *report.mutable_reply() = std::move(reply);
  send_(to_message(report));
}

void DeviceHost::answer(u64 call, const Error& error) const {
  wire::Reply reply;
  *reply.mutable_error() = encode(error);
  answer(call, std::move(reply));
}

}  // namespace mcpi::cluster
