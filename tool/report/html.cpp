#include <nlohmann/json.hpp>

#include "tool/protocol/json.h"
#include "tool/report/formats.h"
#include "tool/report/summary.h"
#include "tool/report/terminal.h"
#include "tool/report/verdict.h"

namespace infercheck::report {
namespace {

using Json = nlohmann::json;

constexpr std::string_view kPage =
#include "page.inc"
    ;
constexpr std::string_view kDataSlot = "{{run}}";

Json to_json(const Conclusion& verdict) { return {{"tone", verdict.tone}, {"text", verdict.text}}; }

void add_texts(const Report& report, const Finding& finding, Json& item) {
  item["replay"] = replay_command(report.run, finding, report.style);
  item["status_text"] = status_text(finding);
  item["parts_text"] = describe_parts(finding);
  for (std::size_t index = 0; index < finding.parts.size(); ++index)
    add_texts(report, finding.parts[index], item["parts"][index]);
}

/// The `--json` report, and what the page would otherwise have to work out a second time.
Json page_data(const Report& report) {
  const RunResult& run = report.run;
  Json data = Json::parse(protocol::to_json(run));
  Json sorted = Json::array();
  for (const Finding* finding : by_weight(run)) {
    Json& item = data["findings"][finding - run.findings.data()];
    add_texts(report, *finding, item);
    sorted.push_back(std::move(item));
  }
  data["findings"] = std::move(sorted);
  const FindingsByOperator findings(run);
  for (std::size_t index = 0; index < run.operators.size(); ++index) {
    const OperatorSummary& summary = run.operators[index];
    Json& item = data["operators"][index];
    item["verdict"] = to_json(judge_operator(summary, findings.of(summary)));
    for (std::size_t i = 0; i < summary.constraints.size(); ++i)
      item["constraints"][i]["verdict"] =
          to_json(judge_constraint(summary.constraints[i], findings.of(summary)));
  }
  for (const LawInfo& law : kLaws) data["laws"][std::string(law.name)] = law.statement;
  data["tiling"] = render_tiling(run);
  data["gaps"] = render_gaps(run);
  data["verdict"] = to_json(judge_run(run, report.fail_on));
  return data;
}

}  // namespace

std::string render_html(const Report& report) {
  const std::size_t slot = kPage.find(kDataSlot);
  std::string page(kPage.substr(0, slot));
  // Without a `<`, no text can end the script element that holds it.
  for (const char c : page_data(report).dump(-1, ' ', false, Json::error_handler_t::replace)) {
    c == '<' ? page += "\\u003c" : page += c;
  }
  return page.append(kPage.substr(slot + kDataSlot.size()));
}

}  // namespace infercheck::report
