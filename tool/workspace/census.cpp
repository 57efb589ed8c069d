#include "tool/workspace/census.h"

#include <algorithm>
#include <csignal>

#include "core/cxx/source.h"
#include "core/error.h"
#include "tool/cache/result_cache.h"
#include "tool/protocol/json.h"
#include "tool/system/files.h"
#include "tool/system/installation.h"
#include "tool/tree/paths.h"
#include "tool/tree/registrations.h"

namespace infercheck {
namespace {

void add_parts(const protocol::Registered& entry, const std::string& source, std::vector<tree::Part>& parts) {
  const auto add = [&](tree::Part::Kind kind) {
    parts.push_back({.kind = kind,
                     .op = entry.op,
                     .file = source,
                     .has_dtype_function = entry.dtype,
                     .follows_shape = entry.follows_shape});
  };
  if (entry.definition) add(tree::Part::Kind::definition);
  if (entry.shape) add(tree::Part::Kind::shape);
  if (entry.more && !entry.shape) add(tree::Part::Kind::companion);
}

/// A helper may be another operator's source.
void drop_parts_of_helpers(const compile::Plugin& plugin, std::vector<tree::Part>& parts) {
  for (const fs::path& file : plugin.inputs) {
    if (file == plugin.inputs[0] || !tree::is_source(file.native())) continue;
    for (const tree::Part& theirs :
         tree::read_registrations(file, blank_comments_and_literals(system::read_text(file))))
      std::erase_if(parts,
                    [&](const tree::Part& it) { return it.op == theirs.op && it.kind == theirs.kind; });
  }
}

}  // namespace

system::Command worker_command(const protocol::Job& job, const fs::path& cache_dir) {
  const bool is_timed = job.task == protocol::Task::time;
  const char* program = is_timed                           ? "infercheck-timer"
                        : job.task == protocol::Task::test ? "infercheck-tester"
                                                           : "infercheck-worker";
  // The user's own sanitizer options would override the worker's, which its crash handling relies on.
  return {.arguments = {system::libexec_dir() / program},
          .input = protocol::to_json(job),
          .directory = cache_dir,
          .environment = {"ASAN_OPTIONS=", "UBSAN_OPTIONS="},
          .fixed_addresses = !is_timed};
}

/// Nothing if the library does not load.
static std::optional<std::vector<protocol::Registered>> ask_what_registers(const compile::Plugin& plugin,
                                                                           const std::string& unknown,
                                                                           const fs::path& cache_dir) {
  std::vector<protocol::Registered> entries;
  bool is_done = false;
  // Once the worker runs, any other end is the library's doing.
  bool is_broken = false;
  system::Command command =
      worker_command({.task = protocol::Task::census, .library = plugin.library}, cache_dir);
  command.on_line = [&](std::string_view line) {
    const protocol::Event event = protocol::parse_event(line);
    if (const auto* entry = std::get_if<protocol::Registered>(&event)) entries.push_back(*entry);
    is_broken |= std::holds_alternative<protocol::Started>(event);
    if (const auto* failure = std::get_if<protocol::Failure>(&event))
      is_broken = failure->blame != protocol::Failure::Blame::machine;
    is_done |= std::holds_alternative<protocol::Done>(event);
  };
  const system::Completion end =
      cache::run_cached(cache_dir, false, std::move(command), [&] { return is_done; });
  if (!is_done && is_broken && end.status != 128 + SIGKILL && !system::interrupted()) return std::nullopt;
  if (!is_done) throw MachineError(unknown + "its worker ended with status " + std::to_string(end.status));
  return entries;
}

std::optional<std::vector<tree::Part>> take_census(compile::Builder& builder, const std::string& source,
                                                   const fs::path& cache_dir) {
  const auto built = builder.build({.source = source}, compile::Flavour::check);
  const std::string unknown = "it is unknown what " + source + " registers: ";
  if (const auto* failure = std::get_if<compile::BuildFailure>(&built)) {
    if (failure->kind == Aspect::machine) throw MachineError(unknown + failure->message);
    return std::nullopt;
  }
  const auto& plugin = std::get<compile::Plugin>(built);
  const auto entries = ask_what_registers(plugin, unknown, cache_dir);
  if (!entries) return std::nullopt;
  std::vector<tree::Part> parts;
  for (const protocol::Registered& entry : *entries) add_parts(entry, source, parts);
  drop_parts_of_helpers(plugin, parts);
  return parts;
}

std::vector<std::string> ask_for_chips(const compile::Plugin& plugin, const std::string& op,
                                       const fs::path& cache_dir) {
  const std::vector<protocol::Registered> entries =
      ask_what_registers(plugin, "the chips of " + op + " are unknown: ", cache_dir)
          .value_or(std::vector<protocol::Registered>());
  const auto found = std::ranges::find(entries, op, &protocol::Registered::op);
  return found == entries.end() ? std::vector<std::string>() : found->chips;
}

}  // namespace infercheck
