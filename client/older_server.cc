#include "client/older_server.h"

#include <absl/strings/strip.h>
#include <fmt/format.h>
#include <google/protobuf/reflection.h>

#include <algorithm>
#include <charconv>
#include <vector>

namespace mcpi::client {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// The words of every released server.
constexpr std::string_view kUnknownField = "the request has a field, number ";
constexpr std::string_view kUnknownSampler = "unknown sampler ";
constexpr std::string_view kUnknownOpenCl = "3 is not a kind of device";

struct SentField {
  std::string path;  // Such as "model.precision".
  int later_fields;  // How many its message has gained since.
};

void find_fields(const Message& message, int number, const std::string& prefix,
                 std::vector<SentField>& found) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    const std::string path = prefix + std::string(field->name());
    if (field->number() == number) found.push_back({path, message.GetDescriptor()->field_count() - number});
    if (field->message_type() == nullptr) continue;
    if (field->is_repeated()) {
      for (const Message& each : reflection.GetRepeatedFieldRef<Message>(message, field)) {
        find_fields(each, number, path + ".", found);
      }
    } else {
      find_fields(reflection.GetMessage(message, field), number, path + ".", found);
    }
  }
}

// A server gives the field's number, but not its message. Fields are numbered as they are added, so of those
// sent with that number it is the one nearest its message's end.
std::optional<std::string> explain_field(std::string_view digits, const Message& request) {
  int number = 0;
  std::from_chars(digits.begin(), digits.end(), number);
  std::vector<SentField> found;
  find_fields(request, number, "", found);
  if (found.empty()) return std::nullopt;
  return fmt::format("the option {} needs a newer server",
                     std::ranges::min(found, {}, &SentField::later_fields).path);
}

// `buf lint` holds each call's request to the name CALLRequest.
std::string explain_call(const Message* request) {
  if (request == nullptr) return "this call needs a newer server";
  return fmt::format("the call {} needs a newer server",
                     std::string(absl::StripSuffix(request->GetDescriptor()->name(), "Request")));
}

}  // namespace

std::optional<std::string> explain_older_server(const grpc::Status& status, const Message* request) {
  const std::string message = status.error_message();
  // With a message, it comes from something other than mcpi, such as a proxy with no route.
  if (status.error_code() == grpc::StatusCode::UNIMPLEMENTED && message.empty()) return explain_call(request);
  if (status.error_code() != grpc::StatusCode::INVALID_ARGUMENT) return std::nullopt;
  if (message.starts_with(kUnknownSampler)) return message + ", and any other needs a newer server";
  if (message == kUnknownOpenCl) return "the device opencl needs a newer server";
  if (message.starts_with(kUnknownField) && request != nullptr) {
    return explain_field(std::string_view(message).substr(kUnknownField.size()), *request);
  }
  return std::nullopt;
}

}  // namespace mcpi::client
