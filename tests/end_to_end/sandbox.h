#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <string>
#include <vector>

#include "core/folding.h"
#include "tool/protocol/json.h"
#include "tool/system/files.h"
#include "tool/system/process.h"

namespace infercheck {

namespace fs = std::filesystem;

/// The source of an operator with a shape function. `body` sees `context`, input 0 as `x` and output 0 as
/// `y`; `registration` continues the IMPL_OP_INFERSHAPE chain.
inline std::string operator_source(const std::string& name, const std::string& ports, const std::string& body,
                                   const std::string& registration = "") {
  return "#include \"graph/operator_reg.h\"\n#include \"log/log.h\"\n#include "
         "\"register/op_impl_registry.h\"\n"
         "#include \"util/shape_util.h\"\n#include \"infershape_broadcast_util.h\"\n"
         "using namespace ge;\nusing namespace Ops::Base;\n"
         "namespace ge { REG_OP(" +
         name + ")" + ports + ".OP_END_FACTORY_REG(" + name +
         ") }\n"
         "static graphStatus Infer(gert::InferShapeContext* context) {\n"
         "  const gert::Shape& x = *context->GetInputShape(0);\n"
         "  gert::Shape& y = *context->GetOutputShape(0);\n" +
         body +
         "\n  return GRAPH_SUCCESS;\n}\n"
         "IMPL_OP_INFERSHAPE(" +
         name + ").InferShape(Infer)" + registration + ";\n";
}

/// The line of an operator_source on which its body starts.
inline constexpr int kBodyLine = 12;

inline const std::string kUnaryPorts =
    ".INPUT(x, TensorType({DT_FLOAT16, DT_FLOAT})).OUTPUT(y, TensorType({DT_FLOAT16, DT_FLOAT}))";
inline const std::string kBinaryPorts =
    ".INPUT(x1, TensorType({DT_FLOAT16})).INPUT(x2, TensorType({DT_FLOAT16})).OUTPUT(y, "
    "TensorType({DT_FLOAT16}))";

inline const std::string kOwnOperators = INFERCHECK_SOURCE_DIR "/ops";

/// A test that runs the built program in a folder of its own.
class Sandbox : public testing::Test {
 protected:
  Sandbox() {
    std::string pattern = fs::temp_directory_path() / "infercheck-test-XXXXXX";
    folder = fs::canonical(mkdtemp(pattern.data()));
    write("infercheck.toml", "");
  }
  ~Sandbox() override { fs::remove_all(folder); }

  void write(const fs::path& file, const std::string& content) const {
    system::write_cache_file(folder / file, content);
  }
  std::string read(const fs::path& file) const { return system::read_bytes(folder / file); }

  /// All tests share one cache, which saves precompiling the headers for each.
  system::Completion run(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), INFERCHECK_BINARY_DIR "/bin/infercheck");
    return system::run({.arguments = std::move(arguments),
                        .directory = folder,
                        .environment = {"INFERCHECK_CACHE_DIR=" INFERCHECK_BINARY_DIR "/test-cache",
                                        "INFERCHECK_PROGRAM=infercheck"}});
  }

  /// Runs a command with `--json`, and expects an exit status.
  RunResult folded_report_of(std::vector<std::string> arguments, int status) const {
    arguments.insert(arguments.end(), {"--json", "report.json"});
    const system::Completion completion = run(arguments);
    EXPECT_EQ(completion.status, status) << completion.output << completion.errors;
    return read_report();
  }

  /// Few operators of these tests have a dtype function, so the note about that is left out.
  RunResult read_report() const {
    RunResult report = protocol::parse_run(read("report.json"));
    std::erase_if(report.findings, [](const Finding& it) {
      return it.cause.aspect == Aspect::no_dtypes && it.severity == Severity::note;
    });
    return report;
  }

  /// The same with one finding for each cause.
  RunResult report_of(std::vector<std::string> arguments, int status) const {
    RunResult report = folded_report_of(std::move(arguments), status);
    unfold_findings(report.findings);
    return report;
  }

  fs::path folder;
};

/// `law severity` for each finding, optionally of one source file.
inline std::vector<std::string> verdicts_of(const RunResult& run, const std::string& source = "") {
  std::vector<std::string> verdicts;
  for (const Finding& finding : run.findings) {
    if (!source.empty() && finding.source != source) continue;
    verdicts.push_back(std::string(name_of(finding.cause.law)) + " " +
                       std::string(name_of(finding.severity)));
  }
  return verdicts;
}

}  // namespace infercheck
