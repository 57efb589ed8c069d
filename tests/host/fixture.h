#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <string>

#include "core/cxx/proto.h"
#include "core/text/parse.h"
#include "core/text/print.h"
#include "host/runtime/subject.h"
#include "op_common/log/log.h"
#include "register/op_impl_registry.h"

namespace infercheck::host {

using ShapeContext = gert::InferShapeContext;

/// An operator `Op` with the given REG_OP clauses, whose functions are closures. Only one may run at a time.
class TestOp {
 public:
  explicit TestOp(const std::string& clauses, std::initializer_list<std::size_t> data_dependent = {})
      : subject_(describe(clauses, data_dependent)),
        signature_(describe(clauses, data_dependent).signature) {}

  /// Runs `Op(arguments)`, and returns the answer as text.
  std::string run(const std::string& arguments, const std::string& suffix = "") {
    running = this;
    subject_.run(parse_case("Op(" + arguments + ") " + suffix, signature_).call, {.call = options}, outcome);
    return to_text(outcome);
  }

  /// The same with `body` as the shape function, which must be reached and return.
  void inspect(const std::string& arguments, const std::function<void(ShapeContext&)>& body,
               const std::string& suffix = "") {
    shape = [body](ShapeContext& context) {
      body(context);
      return ge::GRAPH_SUCCESS;
    };
    EXPECT_THAT(run(arguments, suffix), testing::Not(testing::StartsWith("crash")));
  }

  std::function<ge::graphStatus(ShapeContext&)> shape = [](ShapeContext&) { return ge::GRAPH_SUCCESS; };
  std::function<ge::graphStatus(gert::InferDataTypeContext&)> dtype = [](auto&) { return ge::GRAPH_SUCCESS; };
  std::function<ge::graphStatus(gert::InferShapeRangeContext&)> range = [](auto&) {
    return ge::GRAPH_SUCCESS;
  };
  CallOptions options{.message = true};
  Outcome outcome;

 private:
  static RegisteredOperator describe(const std::string& clauses,
                                     std::initializer_list<std::size_t> data_dependent) {
    RegisteredOperator op{parse_proto("REG_OP(Op)" + clauses + ".OP_END_FACTORY_REG(Op)"),
                          {[](ShapeContext* context) { return running->shape(*context); },
                           [](gert::InferDataTypeContext* context) { return running->dtype(*context); },
                           [](gert::InferShapeRangeContext* context) { return running->range(*context); }}};
    for (const std::size_t port : data_dependent) op.signature.inputs[port].data_dependent = true;
    return op;
  }

  static inline TestOp* running = nullptr;
  Subject subject_;
  Signature signature_;
};

inline std::string input(const std::string& name, const std::string& kind = "") {
  return "." + kind + "INPUT(" + name + ", TensorType::ALL())";
}
inline std::string output(const std::string& name, const std::string& kind = "") {
  return "." + kind + "OUTPUT(" + name + ", TensorType::ALL())";
}
inline std::string attribute(const std::string& name, const std::string& type) {
  return ".REQUIRED_ATTR(" + name + ", " + type + ")";
}
inline std::string unary() { return input("x") + output("y"); }

}  // namespace infercheck::host
