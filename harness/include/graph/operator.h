#pragma once

#include <map>

#include "graph/tensor.h"
#include "infercheck/builders.h"

// The graph's node as tests use it. It takes the place of the host's, which never runs.
namespace infercheck::harness {
struct GraphNode;
}  // namespace infercheck::harness

namespace ge {

// Sources rely on these: CANN's header has them.
// NOLINTBEGIN(misc-unused-using-decls)
using std::function;
using std::shared_ptr;
using std::string;
// NOLINTEND(misc-unused-using-decls)

inline namespace for_tests {

/// Copies share one node. A port goes by its name or its index; an instance of a dynamic one is `x0`, `x1`...
class Operator {
 public:
  explicit Operator(const std::string& name = "", const std::string& type = "");
  Operator(const Operator& other);
  Operator& operator=(const Operator& other);
  ~Operator();

  std::string GetName() const;
  std::string GetOpType() const;
  size_t GetInputsSize() const;
  size_t GetOutputsSize() const;

  TensorDesc GetInputDesc(const std::string& name) const;
  TensorDesc GetInputDesc(uint32_t index) const;
  TensorDesc GetOutputDesc(const std::string& name) const;
  TensorDesc GetOutputDesc(uint32_t index) const;
  TensorDesc GetInputDescByName(const std::string& name) const { return GetInputDesc(name); }
  TensorDesc GetOutputDescByName(const std::string& name) const { return GetOutputDesc(name); }
  TensorDesc GetDynamicOutputDesc(const std::string& name, uint32_t nth) const;

  /// Each fails if there is no such port.
  graphStatus UpdateInputDesc(const std::string& name, const TensorDesc& desc);
  graphStatus UpdateInputDesc(uint32_t index, const TensorDesc& desc);
  graphStatus UpdateOutputDesc(const std::string& name, const TensorDesc& desc);
  graphStatus UpdateOutputDesc(uint32_t index, const TensorDesc& desc);
  graphStatus UpdateDynamicInputDesc(const std::string& name, uint32_t nth, const TensorDesc& desc);

  void DynamicInputRegister(const std::string& name, uint32_t count);
  void DynamicOutputRegister(const std::string& name, uint32_t count);
  /// The input gets the descriptor of the source's first output.
  Operator& SetInput(const std::string& name, const Operator& source);
  Operator& SetAttr(const std::string& name, const infercheck::harness::AttributeValue& value);
  Operator& SetAttr(const std::string& name, std::initializer_list<int64_t> values);

  /// Runs the shape function and then any dtype function, with every attribute.
  graphStatus InferShapeAndType();
  /// Whether every required attribute is set.
  graphStatus VerifyAllAttr(bool = false) const;

  infercheck::harness::GraphNode& node() const { return *node_; }

 protected:
  /// A member of this type adds a clause of the REG_OP to the node, as text.
  struct Clause {
    Clause(Operator* owner, const char* text);
  };

 private:
  std::shared_ptr<infercheck::harness::GraphNode> node_;
};

}  // namespace for_tests
}  // namespace ge
