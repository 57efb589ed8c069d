// Latency of every shape function in ops/, and its allocations per call.
//
//   infercheck_latency [--benchmark_...]           the mean over each operator's accepted regression cases
//   infercheck_latency [--benchmark_...] CASE...   each case given
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

#include "core/cxx/proto.h"
#include "core/text/case_file.h"
#include "core/text/parse.h"
#include "host/runtime/node.h"
#include "host/runtime/registry.h"
#include "tool/system/files.h"
#include "tool/system/installation.h"
#include "tool/timer/workload.h"

namespace infercheck {
namespace {

using Operators = std::map<std::string, host::RegisteredOperator, std::less<>>;

/// Cases of one operator that are timed together.
struct Workload {
  const host::RegisteredOperator* op = nullptr;
  std::vector<Case> cases;
};

/// By benchmark name.
using Workloads = std::map<std::string, Workload>;

std::vector<fs::path> files_ending_in(const fs::path& folder, std::string_view suffix) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.path().native().ends_with(suffix)) files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  return files;
}

Operators load_operators() {
  std::map<std::string, std::optional<Signature>> protos;
  for (const fs::path& file : files_ending_in(system::share_dir() / "ops", "_proto.h")) {
    for (const ProtoText& proto : find_protos(system::read_text(file)))
      protos[proto.op] = parse_proto(proto.text);
  }
  Operators operators;
  for (const std::string& name : host::registered_operators()) {
    operators[name] = host::describe_operator(name, protos[name]);
  }
  return operators;
}

ParsedCase read_case(const CaseLine& line, const host::RegisteredOperator& op) {
  try {
    return parse_case(line.text, op.signature);
  } catch (const TextError& error) {
    throw Error(locate(line, error));
  }
}

/// Whether the function is given every dim and every value that it may read.
Workloads regression_workloads(const Operators& operators) {
  Workloads workloads;
  for (const fs::path& file : files_ending_in(system::share_dir() / "ops", ".cases")) {
    for (const CaseLine& line : split_case_file(file, system::read_text(file))) {
      const auto found = operators.find(parse_operator_name(line.text));
      if (found == operators.end()) continue;
      const auto& [name, op] = *found;
      const ParsedCase parsed = read_case(line, op);
      if (!parsed.expectation || parsed.expectation->reject) continue;
      Workload& workload = workloads[name + (is_static(op.signature, parsed.call) ? "/static" : "/dynamic")];
      workload.op = &op;
      workload.cases.push_back(parsed.call);
    }
  }
  for (const auto& [name, op] : operators) {
    if (!workloads.contains(name + "/static") || !workloads.contains(name + "/dynamic")) {
      throw Error(name + " needs an accepted static case and an accepted dynamic one in its .cases file");
    }
  }
  return workloads;
}

Workloads given_workloads(const Operators& operators, const std::vector<std::string>& texts) {
  Workloads workloads;
  for (const std::string& text : texts) {
    const auto found = operators.find(parse_operator_name(text));
    if (found == operators.end()) throw Error("not a case of an operator in ops/: " + text);
    workloads[text] = {&found->second, {read_case({.text = text}, found->second).call}};
  }
  return workloads;
}

void require_accepted(const std::string& name, const Workload& workload) {
  host::Node node(*workload.op);
  Outcome outcome;
  for (const Case& c : workload.cases) {
    node.call(c, {.message = true}, outcome);
    if (!outcome.accepted()) throw Error(name + ": only accepted cases are timed, but " + outcome.reason);
  }
}

/// Returns 1 if a function allocated.
int run(const std::vector<std::string>& texts) {
  const Operators operators = load_operators();
  const Workloads workloads =
      texts.empty() ? regression_workloads(operators) : given_workloads(operators, texts);
  std::map<std::string, timer::Workload> timed;
  for (const auto& [name, workload] : workloads) {
    require_accepted(name, workload);
    timer::Workload& laid_out = timed.try_emplace(name, *workload.op, workload.cases).first->second;
    benchmark::RegisterBenchmark(name.c_str(),
                                 [&laid_out](benchmark::State& state) { laid_out.measure(state); });
  }
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();

  int status = 0;
  for (const auto& [name, workload] : timed) {
    if (!workload.has_allocated()) continue;
    std::fprintf(stderr, "infercheck_latency: %s allocates on an accepted case\n", name.c_str());
    status = 1;
  }
  return status;
}

}  // namespace
}  // namespace infercheck

int main(int argc, char** argv) {
  try {
    benchmark::Initialize(&argc, argv);
    return infercheck::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "infercheck_latency: %s\n", error.what());
    return 2;
  }
}
