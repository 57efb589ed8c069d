#pragma once

#include "../gate/git_environment.h"
#include "sandbox.h"

namespace infercheck {

/// A tree with one faulty operator and one sound one.
class Gate : public Sandbox {
 protected:
  using Words = std::vector<std::string>;

  const std::string sound = "y = x;\n";
  /// Both are wrong about an unknown dim, on different lines and at different ranks.
  const std::string fault = "if (x.GetDimNum() == 1 && x.GetDim(0) == -1) y.SetDim(0, 1);\n";
  const std::string second_fault = "if (x.GetDimNum() == 2 && x.GetDim(0) == -1) y.SetDim(0, 1);\n";

  Gate() {
    put("Bad", sound + fault);
    put("Good", sound);
  }

  static std::string source_of(const std::string& op) { return "ops/" + op + "/" + op + "_infershape.cpp"; }
  void put(const std::string& op, const std::string& body) const {
    write(source_of(op), operator_source(op, kUnaryPorts, body));
  }

  void shell(const std::string& commands) const {
    const system::Completion done = system::run(
        {.arguments = {"sh", "-c", commands}, .directory = folder, .environment = test_git_environment()});
    ASSERT_EQ(done.status, 0) << done.errors;
  }
  void commit() const {
    shell("echo report.json > .gitignore && git init -q . && git add -A && git commit -qm step");
  }

  static Words checking(Words options) {
    options.insert(options.begin(), {"check", ".", "--cases", "300"});
    return options;
  }

  /// `op law status` for each finding.
  static Words statuses_of(const RunResult& result) {
    const Words names{"new", "known", "fixed", "old", "allowed", "intended"};
    Words statuses;
    for (const Finding& finding : result.findings)
      statuses.push_back(finding.op + " " + std::string(name_of(finding.cause.law)) + " " +
                         names[static_cast<std::size_t>(finding.status)]);
    return statuses;
  }
  Words check(const Words& options, int status) const {
    return statuses_of(report_of(checking(options), status));
  }

  Words operators_checked(Words options) const {
    Words names;
    options.insert(options.end(), {"--json", "report.json"});
    EXPECT_NE(run(checking(options)).status, 2);
    for (const OperatorSummary& op : protocol::parse_run(read("report.json")).operators)
      names.push_back(op.op);
    return names;
  }

  /// Writes the baseline, and gives its entry a reason.
  void adopt() const {
    check({"--baseline", "known", "--update-baseline"}, 0);
    std::string text = read("known");
    write("known", text.insert(text.find("\n[end]"), "reason = 'ticket 7'\n"));
  }
};

}  // namespace infercheck
