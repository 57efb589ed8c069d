#include "tool/protocol/json.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.h"

namespace infercheck {
namespace {

using Json = nlohmann::ordered_json;
/// An ordered object would copy its members again and again as it is read.
using Parsed = nlohmann::json;

constexpr int kReportVersion = 1;

// Each type's members are listed once, for writing and for reading. FIELDS is for those whose key is their
// name.
#define FIELD(name) visit(#name, v.name);
#define FIELDS(...) NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(FIELD, __VA_ARGS__))

void members(CaseLine& v, auto visit) { FIELDS(file, line, text, cells, test); }
void members(Finding& v, auto visit) {
  std::string detail = detail_of(v.cause);
  FIELDS(id, op, source);
  visit("law", v.cause.law);
  visit("detail", detail);
  FIELDS(severity, why, status, trust, hidden, fix);
  visit("ordinary", v.is_ordinary);
  FIELDS(tiling_accepts);
  visit("case", v.witness);
  FIELDS(actual, twin, expected, message, file, line, function, line_text, reason, excerpt, excerpt_line,
         test, if_intended, passes, parts);
  // It differs only after reading.
  if (detail != detail_of(v.cause)) v.cause = parse_cause(v.cause.law, detail);
}
void members(ConstraintTally& v, auto visit) { FIELDS(label, statement, semantic, met, broken); }
void members(SourceLine& v, auto visit) { FIELDS(file, line, text); }
void members(FuzzPoint& v, auto visit) { FIELDS(seconds, executions, edges_covered); }
void members(Latency& v, auto visit) {
  FIELDS(op, source);
  visit("case", v.call);
  FIELDS(dynamic, nanoseconds, allocations, old_nanoseconds, ratio, slower);
}
void members(TilingSummary& v, auto visit) { FIELDS(state, chips, cases, accepted, example); }
void members(OperatorSummary& v, auto visit) {
  FIELDS(op, source, signature, model, cases, accepted, example, constraints, edges, edges_covered, lines,
         lines_never_run, fuzz_progress, tiling, remarks);
}
void members(Unchecked& v, auto visit) { FIELDS(name, file, line, cause); }
void members(RunResult& v, auto visit) {
  FIELDS(command, root, seed, shard, problems, seconds, operators, findings, latencies, unchecked);
}
void members(Difference& v, auto visit) {
  FIELDS(op, source, kind, output);
  visit("case", v.witness);
  visit("old", v.old_answer);
  visit("new", v.new_answer);
  FIELDS(plausible, file, line);
}
void members(ComparedOperator& v, auto visit) { FIELDS(op, source, same_build, cases, accepted); }
void members(DiffResult& v, auto visit) {
  FIELDS(root, seed, problems, notes, seconds, operators, differences);
}
void members(Witness& v, auto visit) { FIELDS(call, law, twin); }
void members(Allowance& v, auto visit) { FIELDS(law, detail); }
void members(LawSeverity& v, auto visit) { FIELDS(law, severity); }
void members(protocol::TilingLibrary& v, auto visit) { FIELDS(library, chips); }
void members(protocol::TestedOperator& v, auto visit) { FIELDS(op, library, proto, tiling); }
void members(protocol::Job& v, auto visit) {
  FIELDS(task, op, library, proto, strings, integers, chips, family, coverage, seeds, witnesses, seed, budget,
         most_cases, seconds, most_seconds, old_library, old_proto, allowances, severities, namesake,
         may_not_broadcast, has_legacy_function, is_only_tiled, tested, test_file, filter, tiles, tiling,
         old_tiling, kernel_keys, has_generated_aclnn);
}
void members(TracedFinding& v, auto visit) { FIELDS(finding, stack, implausibility); }
void members(TracedDifference& v, auto visit) { FIELDS(difference, stack, implausibility); }
void members(protocol::Started& /*v*/, auto /*visit*/) {}
void members(protocol::Done& v, auto visit) { FIELDS(summary, cut_short, disturbed); }
void members(protocol::Failure& v, auto visit) { FIELDS(text, blame); }
void members(protocol::UnreadableCase& v, auto visit) { FIELDS(text); }
void members(protocol::Answer& v, auto visit) {
  FIELDS(index, text, crashed, dtype_unchecked, fault, unchecked, has_expectation);
}
void members(protocol::Replayed& v, auto visit) { FIELDS(index, findings); }
void members(protocol::Passes& v, auto visit) { FIELDS(index, lines); }
void members(protocol::Coverage& v, auto visit) { FIELDS(ran, never_ran); }
void members(protocol::Seed& v, auto visit) { FIELDS(text, is_dynamic); }
void members(protocol::RedundantSeed& v, auto visit) { FIELDS(text); }
void members(protocol::Registered& v, auto visit) {
  FIELDS(op, shape, follows_shape, dtype, definition, more, chips);
}
void members(protocol::TestCall& v, auto visit) { FIELDS(op, text); }
void members(protocol::TestResult& v, auto visit) {
  FIELDS(name, verdict, file, line, message, calls, unknown_op, gap);
}
void members(protocol::Frame& v, auto visit) {
  visit("FunctionName", v.function);
  visit("FileName", v.file);
  visit("Line", v.line);
}

constexpr auto names_of(Law /*unused*/) {
  std::array<std::string_view, kLaws.size()> names;
  std::ranges::transform(kLaws, names.begin(), &LawInfo::name);
  return names;
}
constexpr auto names_of(Severity /*unused*/) { return kSeverityNames; }
constexpr auto names_of(Trust /*unused*/) {
  return std::array{"implausible", "plausible", "derived", "trusted"};
}
constexpr auto names_of(Culprit::Kind /*unused*/) { return std::array{"nothing", "values", "dim", "rank"}; }
constexpr auto names_of(FindingStatus /*unused*/) {
  return std::array{"new", "known", "fixed", "old", "allowed", "intended"};
}
constexpr auto names_of(TilingSummary::State /*unused*/) {
  return std::array{"none", "not run", "not tiled", "tiled"};
}
constexpr auto names_of(DifferenceKind /*unused*/) { return kDifferenceNames; }

template <typename T>
concept JsonRecord = requires(T& value) { members(value, [](const char*, auto&) {}); };
template <typename T>
concept Named = requires(T value) { names_of(value); };
template <typename T>
concept Sequence = std::is_same_v<T, std::vector<typename T::value_type>>;

template <typename T>
concept Optional = std::is_same_v<T, std::optional<typename T::value_type>>;

/// A report shows every member. Jobs and events come by the million, and leave out the empty ones.
enum class Empties { shown, omitted };

template <typename T>
bool is_empty(const T& value) {
  if constexpr (Optional<T>) return !value;
  if constexpr (requires { value.empty(); }) return value.empty();
  return false;
}

/// `object` has the members that come first.
template <typename T>
// NOLINTNEXTLINE(performance-unnecessary-value-param): a record fills it
Json write(const T& value, Empties empties, Json::object_t object = {}) {
  if constexpr (JsonRecord<T>) {
    // Growing would copy each member so far, with all that it holds.
    std::size_t count = object.size();
    members(const_cast<T&>(value), [&](const char*, auto&) { ++count; });
    object.reserve(count);
    members(const_cast<T&>(value), [&](const char* key, const auto& member) {
      if (empties == Empties::shown || !is_empty(member)) object.emplace(key, write(member, empties));
    });
    return Json(std::move(object));
  } else if constexpr (Sequence<T>) {
    Json array = Json::array();
    for (const auto& item : value) array.push_back(write(item, empties));
    return array;
  } else if constexpr (Optional<T>) {
    return write(*value, empties);
  } else if constexpr (Named<T>) {
    return names_of(value).at(static_cast<std::size_t>(value));
  } else {
    return value;
  }
}

template <typename T>
void read(const Parsed& json, T& value) {
  if constexpr (JsonRecord<T>) {
    if (!json.is_object()) throw Error(std::string("expected an object, not ") + json.type_name());
    members(value, [&](const char* key, auto& member) {
      if (const auto found = json.find(key); found != json.end()) read(*found, member);
    });
  } else if constexpr (Sequence<T>) {
    value.reserve(json.size());
    for (const Parsed& item : json.get_ref<const Parsed::array_t&>()) read(item, value.emplace_back());
  } else if constexpr (Optional<T>) {
    read(json, value.emplace());
  } else if constexpr (Named<T>) {
    const auto names = names_of(value);
    const auto found = std::find(names.begin(), names.end(), json.get<std::string>());
    if (found == names.end()) throw Error("unknown value " + json.dump());
    value = static_cast<T>(found - names.begin());
  } else {
    json.get_to(value);
  }
}

/// An event is an object whose `kind` is the index of its type.
template <std::size_t kKind = 0>
void read(const Parsed& json, protocol::Event& event) {
  if (json.at("kind") == kKind) return read(json, event.emplace<kKind>());
  if constexpr (kKind + 1 < std::variant_size_v<protocol::Event>) return read<kKind + 1>(json, event);
  throw Error("unknown kind of event");
}

/// Log messages and source lines may hold any bytes.
std::string dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

template <typename T>
T parse(std::string_view text, void (*prepare)(Parsed&) = nullptr) {
  try {
    Parsed json = Parsed::parse(text);
    if (prepare != nullptr) prepare(json);
    T value;
    read(json, value);
    return value;
  } catch (const Parsed::exception& error) {
    throw Error(error.what());
  }
}

}  // namespace

namespace protocol {

// Each case has a line of its own, so that no document of them all is ever built.
std::string to_json(const Job& job) {
  std::string text = dump(write(job, Empties::omitted));
  for (const CaseLine& line : job.cases) text += dump(write(line, Empties::omitted));
  return text;
}

Job parse_job(std::string_view json) {
  const auto next_line = [&] {
    const std::string_view line = json.substr(0, json.find('\n'));
    json.remove_prefix(std::min(line.size() + 1, json.size()));
    return line;
  };
  Job job = parse<Job>(next_line());
  job.cases.reserve(std::count(json.begin(), json.end(), '\n'));
  while (!json.empty()) job.cases.push_back(parse<CaseLine>(next_line()));
  return job;
}

std::string to_json(const Event& event) {
  return std::visit(
      [&](const auto& it) { return dump(write(it, Empties::omitted, {{"kind", event.index()}})); }, event);
}
Event parse_event(std::string_view json) { return parse<Event>(json); }

std::string to_json(const RunResult& run) {
  return dump(write(run, Empties::shown, {{"version", kReportVersion}}), 2);
}

std::string to_json(const DiffResult& diff) {
  return dump(write(diff, Empties::shown, {{"version", kReportVersion}, {"command", "diff"}}), 2);
}

DiffResult parse_diff(std::string_view json) { return parse<DiffResult>(json); }

RunResult parse_run(std::string_view json) {
  return parse<RunResult>(json, [](Parsed& report) {
    if (!report.contains("version") || !report.at("version").is_number() || !report.contains("findings"))
      throw Error("not a report written by --json");
    if (report.at("version") != kReportVersion) {
      throw Error("report version " + report.at("version").dump() + " needs a newer infercheck");
    }
  });
}

std::vector<Frame> parse_frames(std::string_view json) {
  return parse<std::vector<Frame>>(json, [](Parsed& address) { address = Parsed(address.at("Symbol")); });
}

}  // namespace protocol
}  // namespace infercheck
