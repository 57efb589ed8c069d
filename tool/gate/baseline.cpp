#include "tool/gate/baseline.h"

#include <algorithm>
#include <array>

#include "core/text/escape.h"
#include "tool/config/toml.h"

namespace infercheck::gate {
namespace {

/// Version 1 has no `passes`.
constexpr std::string_view kVersion = "2";

struct TextField {
  const char* key;
  std::string Finding::* member;
};

constexpr std::array<TextField, 7> kTextFields{{{"op", &Finding::op},
                                                {"source", &Finding::source},
                                                {"file", &Finding::file},
                                                {"id", &Finding::id},
                                                {"case", &Finding::witness},
                                                {"twin", &Finding::twin},
                                                {"reason", &Finding::reason}}};

std::vector<std::string> entry_keys() {
  std::vector<std::string> keys{"law", "severity", "detail", "passes"};
  for (const TextField& field : kTextFields) keys.emplace_back(field.key);
  return keys;
}

Finding read_entry(const config::TomlValue& table) {
  static const std::vector<std::string> kKeys = entry_keys();
  table.table(kKeys);
  for (const char* key : {"op", "source", "id", "law", "severity"}) {
    if (table.find(key) == nullptr) table.fail("this entry has no " + cite(key));
  }
  const config::TomlValue& law = *table.find("law");
  const config::TomlValue* detail = table.find("detail");
  Finding entry{.cause = parse_cause(law.law_named(law.text()), detail != nullptr ? detail->text() : ""),
                .severity = table.find("severity")->severity()};
  for (const TextField& field : kTextFields) {
    if (const config::TomlValue* value = table.find(field.key)) entry.*field.member = value->text();
  }
  if (const config::TomlValue* passes = table.find("passes")) entry.passes = passes->texts();
  // An update would write the damage back, and lose what the bytes said.
  if (entry.reason.find("\uFFFD") != std::string::npos)
    table.find("reason")->fail("this reason is not UTF-8: save the file as UTF-8");
  return entry;
}

void check_frame(const config::TomlValue& document, std::string_view content) {
  const config::TomlValue* version = document.find("baseline_version");
  if (version == nullptr || version->kind != config::TomlValue::Kind::integer)
    document.fail("not a baseline written by --update-baseline: it has no baseline_version");
  if (version->scalar != kVersion && version->scalar != "1")
    version->fail("baseline version " + version->scalar + " needs a newer infercheck");
  document.table({"baseline_version", "finding", "end"});
  if (const config::TomlValue* end = document.find("end")) {
    if (!end->table().empty()) end->items[0].fail(cite(end->items[0].key) + " belongs to no entry");
    return;
  }
  const auto lines = std::count(content.begin(), content.end(), '\n') + (content.ends_with('\n') ? 0 : 1);
  config::TomlValue{document.file, static_cast<int>(lines)}.fail(
      "the baseline is cut short: its last line should be [end]; restore it from version control");
}

auto order_of(const Finding& entry) {
  return std::tuple(std::tie(entry.source, entry.op), name_of(entry.cause.law), detail_of(entry.cause),
                    std::tie(entry.witness, entry.twin, entry.id, entry.severity, entry.reason));
}

}  // namespace

Finding entry_for(const Finding& finding) {
  // A path can hold any bytes, but TOML cannot.
  return {.id = finding.id,
          .op = finding.op,
          .source = escape_controls(finding.source),
          .cause = finding.cause,
          .severity = finding.severity,
          .witness = finding.witness,
          .twin = finding.twin,
          .file = finding.file == finding.source ? "" : escape_controls(finding.file),
          .reason = finding.reason,
          .passes = finding.passes};
}

Baseline parse_baseline(const std::string& file, std::string_view content) {
  const config::TomlValue document = config::parse_toml(file, content);
  check_frame(document, content);
  Baseline baseline;
  if (const config::TomlValue* findings = document.find("finding")) {
    for (const config::TomlValue& table : findings->list()) baseline.push_back(read_entry(table));
  }
  return baseline;
}

std::string to_text(Baseline baseline) {
  std::sort(baseline.begin(), baseline.end(),
            [](const Finding& a, const Finding& b) { return order_of(a) < order_of(b); });
  baseline.erase(std::unique(baseline.begin(), baseline.end()), baseline.end());
  std::string text =
      "# Findings that infercheck knows and lets pass. --update-baseline rewrites this file.\n"
      "# To say why an entry is here, give it a line `reason = \"...\"`. Reasons are kept; comments are "
      "not.\n"
      "baseline_version = ";
  text.append(kVersion).append("\n");
  const auto write = [&](const char* key, const std::string& value) {
    if (!value.empty()) text.append(key).append(" = ").append(config::to_toml(value)).append("\n");
  };
  for (const Finding& entry : baseline) {
    text += "\n[[finding]]\n";
    for (const TextField& field : kTextFields) {
      if (field.member != &Finding::reason) write(field.key, entry.*field.member);
      if (field.member != &Finding::id) continue;
      write("law", std::string(name_of(entry.cause.law)));
      write("severity", std::string(name_of(entry.severity)));
      write("detail", detail_of(entry.cause));
    }
    std::string passes;
    for (const std::string& line : entry.passes) passes += "  " + config::to_toml(line) + ",\n";
    if (!passes.empty()) text += "passes = [\n" + passes + "]\n";
    write("reason", entry.reason);
  }
  return text + "\n[end]\n";
}

std::vector<Finding*> Amendment::successors() {
  std::vector<Finding*> entries;
  for (auto& [key, successor] : successors_) {
    if (successor) entries.push_back(&*successor);
  }
  return entries;
}

Baseline Amendment::applied_to(const Baseline& baseline) const {
  const auto cause_of = [](const Finding& entry) { return Key{entry.source, entry.op, entry.id, ""}; };
  Baseline result = additions_;
  std::map<Key, std::size_t> added;
  for (std::size_t i = 0; i < result.size(); ++i) added[cause_of(result[i])] = i;
  for (const Finding& entry : baseline) {
    const auto change = successors_.find(key_of(entry));
    std::optional<Finding> kept = change == successors_.end() ? entry : change->second;
    if (!kept) continue;
    kept->reason = entry.reason;
    const auto addition = added.find(cause_of(*kept));
    if (addition == added.end()) {
      result.push_back(std::move(*kept));
      continue;
    }
    Finding& successor = result[addition->second];
    successor.severity = std::max(successor.severity, entry.severity);
    if (!entry.reason.empty()) successor.reason = entry.reason;
  }
  return result;
}

}  // namespace infercheck::gate
