#include "tool/protocol/json.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/text/json_limits.h"

namespace infercheck {
namespace {

using Json = nlohmann::ordered_json;
/// An ordered object would copy its members again and again as it is read.
using Parsed = nlohmann::json;

constexpr int kReportVersion = 1;

template <typename T>
struct Member {
  const char* name;
  T& value;
};
template <typename T>
Member(const char*, T&) -> Member<T>;

// Each type's members are listed once, for writing and for reading.

template <typename Visit>
void members(CaseLine& v, Visit visit) {
  visit(Member{"file", v.file}, Member{"line", v.line}, Member{"text", v.text}, Member{"cells", v.cells});
}
template <typename Visit>
void members(Finding& v, Visit visit) {
  visit(Member{"id", v.id}, Member{"op", v.op}, Member{"source", v.source}, Member{"law", v.law},
        Member{"detail", v.detail}, Member{"severity", v.severity}, Member{"status", v.status},
        Member{"trust", v.trust}, Member{"case", v.witness}, Member{"actual", v.actual},
        Member{"twin", v.twin}, Member{"expected", v.expected}, Member{"message", v.message},
        Member{"file", v.file}, Member{"line", v.line}, Member{"function", v.function},
        Member{"line_text", v.line_text}, Member{"reason", v.reason}, Member{"excerpt", v.excerpt},
        Member{"excerpt_line", v.excerpt_line}, Member{"test", v.test});
}
template <typename Visit>
void members(ConstraintTally& v, Visit visit) {
  visit(Member{"label", v.label}, Member{"statement", v.statement}, Member{"semantic", v.semantic},
        Member{"met", v.met}, Member{"broken", v.broken});
}
template <typename Visit>
void members(SourceLine& v, Visit visit) {
  visit(Member{"file", v.file}, Member{"line", v.line}, Member{"text", v.text});
}
template <typename Visit>
void members(FuzzPoint& v, Visit visit) {
  visit(Member{"seconds", v.seconds}, Member{"executions", v.executions},
        Member{"edges_covered", v.edges_covered});
}
template <typename Visit>
void members(Latency& v, Visit visit) {
  visit(Member{"op", v.op}, Member{"source", v.source}, Member{"case", v.call}, Member{"dynamic", v.dynamic},
        Member{"nanoseconds", v.nanoseconds}, Member{"allocations", v.allocations},
        Member{"old_nanoseconds", v.old_nanoseconds}, Member{"ratio", v.ratio}, Member{"slower", v.slower});
}
template <typename Visit>
void members(OperatorSummary& v, Visit visit) {
  visit(Member{"op", v.op}, Member{"source", v.source}, Member{"signature", v.signature},
        Member{"model", v.model}, Member{"cases", v.cases}, Member{"accepted", v.accepted},
        Member{"example", v.example}, Member{"constraints", v.constraints}, Member{"edges", v.edges},
        Member{"edges_covered", v.edges_covered}, Member{"lines", v.lines},
        Member{"lines_never_run", v.lines_never_run}, Member{"fuzz_progress", v.fuzz_progress},
        Member{"remarks", v.remarks});
}
template <typename Visit>
void members(RunResult& v, Visit visit) {
  visit(Member{"command", v.command}, Member{"root", v.root}, Member{"seed", v.seed},
        Member{"shard", v.shard}, Member{"problems", v.problems}, Member{"seconds", v.seconds},
        Member{"operators", v.operators}, Member{"findings", v.findings}, Member{"latencies", v.latencies});
}
template <typename Visit>
void members(Difference& v, Visit visit) {
  visit(Member{"op", v.op}, Member{"source", v.source}, Member{"kind", v.kind}, Member{"output", v.output},
        Member{"case", v.witness}, Member{"old", v.old_answer}, Member{"new", v.new_answer},
        Member{"plausible", v.plausible}, Member{"file", v.file}, Member{"line", v.line});
}
template <typename Visit>
void members(ComparedOperator& v, Visit visit) {
  visit(Member{"op", v.op}, Member{"source", v.source}, Member{"same_build", v.same_build},
        Member{"cases", v.cases}, Member{"accepted", v.accepted});
}
template <typename Visit>
void members(DiffResult& v, Visit visit) {
  visit(Member{"root", v.root}, Member{"seed", v.seed}, Member{"problems", v.problems},
        Member{"seconds", v.seconds}, Member{"operators", v.operators}, Member{"differences", v.differences});
}
template <typename Visit>
void members(protocol::Witness& v, Visit visit) {
  visit(Member{"law", v.law}, Member{"witness", v.witness}, Member{"twin", v.twin});
}
template <typename Visit>
void members(protocol::Job& v, Visit visit) {
  visit(Member{"task", v.task}, Member{"op", v.op}, Member{"library", v.library}, Member{"proto", v.proto},
        Member{"strings", v.strings}, Member{"integers", v.integers}, Member{"chips", v.chips},
        Member{"family", v.family}, Member{"coverage", v.coverage}, Member{"seeds", v.seeds},
        Member{"witnesses", v.witnesses}, Member{"seed", v.seed}, Member{"budget", v.budget},
        Member{"most_cases", v.most_cases}, Member{"seconds", v.seconds},
        Member{"most_seconds", v.most_seconds}, Member{"old_library", v.old_library},
        Member{"old_proto", v.old_proto}, Member{"allowed", v.allowed});
}
template <typename Visit>
void members(protocol::Event& v, Visit visit) {
  using Kind = protocol::Event::Kind;
  visit(Member{"kind", v.kind}, Member{"index", v.index}, Member{"failed", v.failed},
        Member{"dtype_unchecked", v.dtype_unchecked}, Member{"text", v.text});
  if (v.kind == Kind::coverage) visit(Member{"stack", v.stack});
  if (v.kind == Kind::summary) visit(Member{"summary", v.summary}, Member{"cut_short", v.cut_short});
  if (v.kind == Kind::difference) visit(Member{"difference", v.difference});
  if (v.kind == Kind::latency) visit(Member{"latency", v.latency});
  if (v.kind == Kind::finding || v.failed)
    visit(Member{"finding", v.finding}, Member{"stack", v.stack}, Member{"oddness", v.oddness});
}
template <typename Visit>
void members(protocol::Frame& v, Visit visit) {
  visit(Member{"FunctionName", v.function}, Member{"FileName", v.file}, Member{"Line", v.line});
}

std::vector<std::string_view> names_of(Law /*unused*/) {
  std::vector<std::string_view> names;
  names.reserve(kLaws.size());
  for (const LawInfo& law : kLaws) names.push_back(law.name);
  return names;
}
std::vector<std::string_view> names_of(Severity /*unused*/) {
  return {name_of(Severity::note), name_of(Severity::warning), name_of(Severity::error)};
}
std::vector<std::string_view> names_of(Trust /*unused*/) { return {"implausible", "plausible", "trusted"}; }
std::vector<std::string_view> names_of(FindingStatus /*unused*/) {
  return {"new", "known", "fixed", "old", "allowed"};
}

std::vector<std::string_view> names_of(DifferenceKind /*unused*/) {
  return {kDifferenceNames.begin(), kDifferenceNames.end()};
}

template <typename T>
concept Record = requires(T& value) { members(value, [](auto...) {}); };
template <typename T>
concept Named = requires(T value) { names_of(value); };
template <typename T>
concept Sequence = std::is_same_v<T, std::vector<typename T::value_type>>;

/// A report shows every member. Jobs and events come by the million, and leave out the empty ones.
enum class Empties { shown, omitted };

template <typename T>
bool is_empty(const T& value) {
  if constexpr (requires { value.empty(); }) return value.empty();
  return false;
}

/// `object` has the members that come first.
template <typename T>
// NOLINTNEXTLINE(performance-unnecessary-value-param): a record fills it
Json write(const T& value, Empties empties, Json::object_t object = {}) {
  if constexpr (Record<T>) {
    const auto add = [&](auto member) {
      if (empties == Empties::shown || !is_empty(member.value))
        object.emplace(member.name, write(member.value, empties));
    };
    members(const_cast<T&>(value), [&](auto... member) {
      // Growing would copy each member so far, with all that it holds.
      object.reserve(object.size() + sizeof...(member));
      (add(member), ...);
    });
    return Json(std::move(object));
  } else if constexpr (Sequence<T>) {
    Json array = Json::array();
    for (const auto& item : value) array.push_back(write(item, empties));
    return array;
  } else if constexpr (Named<T>) {
    return names_of(value).at(static_cast<std::size_t>(value));
  } else {
    return value;
  }
}

template <typename T>
void read(const Parsed& json, T& value) {
  if constexpr (Record<T>) {
    if (!json.is_object()) throw Error(std::string("expected an object, not ") + json.type_name());
    const auto take = [&](auto member) {
      if (const auto found = json.find(member.name); found != json.end()) read(*found, member.value);
    };
    members(value, [&](auto... member) { (take(member), ...); });
  } else if constexpr (Sequence<T>) {
    value.reserve(json.size());
    for (const Parsed& item : json.get_ref<const Parsed::array_t&>()) read(item, value.emplace_back());
  } else if constexpr (Named<T>) {
    const std::vector<std::string_view> names = names_of(value);
    const auto found = std::find(names.begin(), names.end(), json.get<std::string>());
    if (found == names.end()) throw Error("unknown value " + json.dump());
    value = static_cast<T>(found - names.begin());
  } else {
    json.get_to(value);
  }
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

std::string to_json(const Event& event) { return dump(write(event, Empties::omitted)); }
Event parse_event(std::string_view json) { return parse<Event>(json); }

std::string to_json(const RunResult& run) {
  return dump(write(run, Empties::shown, {{"version", kReportVersion}}), 2);
}

std::string to_json(const DiffResult& diff) {
  return dump(write(diff, Empties::shown, {{"version", kReportVersion}, {"command", "diff"}}), 2);
}

DiffResult parse_diff(std::string_view json) { return parse<DiffResult>(json); }

RunResult parse_run(std::string_view json) {
  require_modest_json(json);
  return parse<RunResult>(json, [](Parsed& report) {
    if (!report.contains("version") || !report.contains("findings"))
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
