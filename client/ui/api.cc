#include "client/ui/api.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <google/protobuf/util/json_util.h>

#include <optional>

#include "client/cli/text_file.h"
#include "client/ui/assets.h"
#include "client/ui/job.h"
#include "client/ui/run.h"
#include "proto/text.h"

namespace mcpi::ui {
namespace {

std::string_view content_type(std::string_view name) {
  if (name.ends_with(".html")) return "text/html; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  return name.ends_with(".svg") ? "image/svg+xml" : "text/javascript; charset=utf-8";
}

// They are the same for everyone, and so need no token.
void send_file(Exchange& exchange) {
  const std::string name = exchange.target() == "/" ? "index.html" : exchange.target().substr(1);
  for (const std::span<const Asset> files : {page_files(), library_files()}) {
    const auto file = std::ranges::find(files, name, &Asset::name);
    if (file == files.end()) continue;
    exchange.begin(200, content_type(name));
    exchange.write(file->text);
    return;
  }
  throw Refusal(404, "there is no such file");
}

template <class Message>
Message receive(Exchange& exchange) {
  Message message;
  const auto status = google::protobuf::util::JsonStringToMessage(exchange.read_body(), &message);
  if (!status.ok()) throw Refusal(400, "the request is not one that the page makes");
  return message;
}

void answer(Exchange& exchange, const google::protobuf::Message& message, int status = 200) {
  exchange.begin(status, "application/json");
  exchange.write(proto::to_json(message));
}

page::Update failure_of(const std::exception& error) {
  page::Update update;
  update.set_last(true);
  update.mutable_failure()->set_message(cli::as_text(error.what()));
  return update;
}

page::About about(const client::Client& client, v1::DeviceKind asked) {
  const v1::DescribeResponse server = client.describe();
  page::About about;
  std::vector<std::string> devices;
  const bool on_request = asked == v1::DEVICE_KIND_OPENCL && !server.devices_on_request().empty();
  for (const v1::Device& device : on_request ? server.devices_on_request() : server.devices())
    devices.push_back(device.name());
  about.set_where(fmt::format("{} · {}", client.address().empty() ? "this computer" : client.address(),
                              fmt::join(devices, ", ")));
  for (const v1::Sampler& sampler : server.samplers()) about.add_samplers(sampler.name());
  for (const Asset& file : example_files()) (*about.mutable_examples())[file.name] = file.text;
  return about;
}

}  // namespace

Api::Api(Access& access, const client::Options& options, v1::DeviceKind device)
    : access_(access), client_(options), options_(options), device_(device), about_(about(client_, device)) {
  options_.server = client_.address();
}

void Api::handle(Exchange& exchange) {
  try {
    route(exchange);
  } catch (const Refusal& refusal) {
    answer(exchange, failure_of(refusal), refusal.status);
  } catch (const std::invalid_argument& error) {
    answer(exchange, failure_of(error), 400);
  } catch (const std::exception& error) {
    answer(exchange, failure_of(error), 500);
  }
}

void Api::route(Exchange& exchange) {
  access_.check_source(exchange);
  if (exchange.method() == "GET") {
    send_file(exchange);
    return;
  }
  if (exchange.method() != "POST") throw Refusal(405, "only GET and POST are served");

  const std::string target = exchange.target();
  if (target == "/api/enter") {
    page::Entry entry;
    entry.set_token(access_.redeem_ticket(exchange));
    answer(exchange, entry);
    return;
  }
  access_.check_token(exchange);
  if (target == "/api/about") {
    answer(exchange, about_);
  } else if (target == "/api/preview") {
    answer(exchange, preview(receive<page::Upload>(exchange)));
  } else if (target == "/api/run") {
    run(exchange);
  } else if (target == "/api/stop") {
    stop(receive<page::Form>(exchange).id());
    answer(exchange, page::Update());
  } else {
    throw Refusal(404, "there is no such call");
  }
}

void Api::run(Exchange& exchange) {
  const auto form = receive<page::Form>(exchange);
  const Job job = read_job(form, device_);
  const auto send = [&](const page::Update& update) { exchange.write(proto::to_json(update) + "\n"); };

  // A connection of its own, so that only this tab hears of its troubles.
  std::optional<client::Client> remote;
  if (!options_.server.empty()) {
    client::Options options = options_;
    options.on_notice = [&](const std::string& notice) {
      page::Update update;
      update.set_notice(cli::as_text(notice));
      send(update);
    };
    remote.emplace(options);
  }

  std::unique_lock lock(mutex_);
  running_.insert_or_assign(form.id(), exchange.stop_source());
  lock.unlock();
  exchange.begin(200, "application/x-ndjson");
  try {
    run_job(job, remote ? *remote : client_, options_, send, exchange.stop_source().get_token());
  } catch (const std::exception& error) {
    send(failure_of(error));  // It is too late for a status.
  }
  lock.lock();
  running_.erase(form.id());
}

void Api::stop(const std::string& id) {
  const std::lock_guard lock(mutex_);
  if (const auto found = running_.find(id); found != running_.end()) found->second.request_stop();
}

}  // namespace mcpi::ui
