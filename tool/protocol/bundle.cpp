#include "tool/protocol/bundle.h"

#include <cstring>

#include "core/error.h"
#include "tool/protocol/json.h"

namespace infercheck::protocol {
namespace {

constexpr std::string_view kMark = "infercheck bundle";

/// The size comes last, as the file is read backwards.
void append_part(std::string& bytes, std::string_view part) {
  const std::uint64_t size = part.size();
  bytes.append(part).append(reinterpret_cast<const char*>(&size), sizeof size);
}

std::string_view take_part(std::string_view& file) {
  std::uint64_t size = 0;
  if (file.size() >= sizeof size) std::memcpy(&size, file.end() - sizeof size, sizeof size);
  if (file.size() < sizeof size || size > file.size() - sizeof size) throw Error("this file is damaged");
  const std::string_view part = file.substr(file.size() - sizeof size - size, size);
  file.remove_suffix(size + sizeof size);
  return part;
}

}  // namespace

std::string to_bytes(const Bundle& bundle) {
  std::string bytes;
  append_part(bytes, bundle.library);
  append_part(bytes, to_json(bundle.job));
  return bytes.append(kMark);
}

Bundle parse_bundle(std::string_view file) {
  if (!file.ends_with(kMark))
    throw Error("this file holds no operator; write it with `infercheck export`, and do not strip it");
  file.remove_suffix(kMark.size());
  Job job = parse_job(take_part(file));
  return {std::move(job), take_part(file)};
}

}  // namespace infercheck::protocol
