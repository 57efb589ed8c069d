#pragma once

#include <initializer_list>
#include <map>
#include <string>
#include <vector>

#include "graph/operator_reg.h"
#include "infercheck/box.h"
#include "register/op_impl_registry.h"

namespace infercheck::host {

struct PortDefinition;
struct AttributeDefinition;
struct PortDefinitions;
struct ChipDefinitions;
struct Definition;

}  // namespace infercheck::host

namespace optiling {
using OP_CHECK_FUNC = ge::graphStatus (*)(const ge::Operator&, ge::AscendString&);
using PARAM_GENERALIZE_FUNC = ge::graphStatus (*)(const ge::Operator&, const ge::AscendString&,
                                                  ge::AscendString&);

struct OpCheckFuncHelper {
  OpCheckFuncHelper(const ge::AscendString&, const ge::AscendString&, OP_CHECK_FUNC) {}
  OpCheckFuncHelper(const ge::AscendString&, PARAM_GENERALIZE_FUNC) {}
};
}  // namespace optiling

#define FUNC_CHECK_SUPPORTED "check_supported"
#define FUNC_OP_SELECT_FORMAT "op_select_format"
#define FUNC_GET_OP_SUPPORT_INFO "get_op_support_info"
#define FUNC_GET_SPECIFIC_INFO "get_op_specific_info"

// The methods defined here set up kernels, and do not bear on inference.
namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class DependScope : uint32_t { ALL, TILING, INVALID_SCOPE };
enum class FollowType : uint32_t { ALL, DTYPE, FORMAT, SHAPE, INVALID_TYPE };
enum class FormatCheckOption : uint32_t { DEFAULT, STRICT, MAX };
enum class HcclServerType : uint32_t { AICPU, AICORE, CCU, MAX };
enum class CommentSection : uint32_t {
  CATEGORY,
  BRIEF,
  CONSTRAINTS,
  RESTRICTIONS,
  SEE,
  THIRDPARTYFWKCOMPAT,
  SECTION_MAX
};
enum class ScalarType : uint32_t {
  UINT64,
  INT64,
  UINT32,
  INT32,
  UINT16,
  INT16,
  UINT8,
  INT8,
  FLOAT32,
  FLOAT16,
  INVALID_DTYPE = UINT32_MAX
};

struct ScalarVar {
  ScalarVar() = default;
  template <typename Number>
  ScalarVar(ScalarType, Number) {}
};

class OpParamDef {
 public:
  explicit OpParamDef(const char* name);

  OpParamDef& ParamType(Option presence);
  /// A column: entry k of every port's list makes one legal combination.
  OpParamDef& DataType(std::initializer_list<ge::DataType> dtypes);
  OpParamDef& DataType(const std::vector<ge::DataType>& dtypes);
  /// A set, whose every member goes with every combination.
  OpParamDef& DataTypeList(const std::vector<ge::DataType>& dtypes);
  OpParamDef& Format(std::initializer_list<ge::Format> formats);
  OpParamDef& Format(const std::vector<ge::Format>& formats);
  OpParamDef& FormatList(const std::vector<ge::Format>& formats);
  OpParamDef& ValueDepend(Option need, DependScope scope = DependScope::ALL);
  OpParamDef& Follow(const char* input, FollowType what = FollowType::ALL);
  OpParamDef& OutputShapeDependOnCompute();

  OpParamDef& UnknownShapeFormat(std::initializer_list<ge::Format>) { return *this; }
  OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>&) { return *this; }
  OpParamDef& DataTypeForBinQuery(const std::vector<ge::DataType>&) { return *this; }
  OpParamDef& FormatForBinQuery(const std::vector<ge::Format>&) { return *this; }
  OpParamDef& AutoContiguous() { return *this; }
  OpParamDef& IgnoreContiguous() { return *this; }
  OpParamDef& Scalar() { return *this; }
  OpParamDef& ScalarList() { return *this; }
  OpParamDef& To(ge::DataType) { return *this; }
  OpParamDef& To(const char*) { return *this; }
  OpParamDef& Version(uint32_t) { return *this; }
  OpParamDef& InitValue(uint64_t) { return *this; }
  OpParamDef& InitValue(const ScalarVar&) { return *this; }
  OpParamDef& InitValue(const std::vector<ScalarVar>&) { return *this; }
  OpParamDef& Comment(const char*) { return *this; }

  infercheck::host::Box<infercheck::host::PortDefinition> definition;
};

class OpAttrDef {
 public:
  explicit OpAttrDef(const char* name);

  OpAttrDef& AttrType(Option presence);
  OpAttrDef& Bool();
  OpAttrDef& Bool(bool value);
  OpAttrDef& Float();
  OpAttrDef& Float(float value);
  OpAttrDef& Int();
  OpAttrDef& Int(int64_t value);
  OpAttrDef& String();
  OpAttrDef& String(const char* value);
  OpAttrDef& ListBool();
  OpAttrDef& ListBool(const std::vector<bool>& values);
  OpAttrDef& ListFloat();
  OpAttrDef& ListFloat(const std::vector<float>& values);
  OpAttrDef& ListInt();
  OpAttrDef& ListInt(const std::vector<int64_t>& values);
  OpAttrDef& ListListInt();
  OpAttrDef& ListListInt(const std::vector<std::vector<int64_t>>& rows);

  OpAttrDef& Version(uint32_t) { return *this; }
  OpAttrDef& Comment(const char*) { return *this; }

  infercheck::host::Box<infercheck::host::AttributeDefinition> definition;
};

/// One chip's settings. Its ports override the operator's, by name.
class OpAICoreConfig {
 public:
  OpAICoreConfig() = default;
  /// Supports unknown dims and ranks, which the other constructor leaves unsaid.
  OpAICoreConfig(const char* chip);

  OpParamDef& Input(const char* name);
  OpParamDef& Output(const char* name);

  OpAICoreConfig& DynamicCompileStaticFlag(bool) { return *this; }
  OpAICoreConfig& DynamicFormatFlag(bool) { return *this; }
  OpAICoreConfig& DynamicRankSupportFlag(bool is_on);
  OpAICoreConfig& DynamicShapeSupportFlag(bool is_on);
  OpAICoreConfig& NeedCheckSupportFlag(bool) { return *this; }
  OpAICoreConfig& PrecisionReduceFlag(bool) { return *this; }
  OpAICoreConfig& ExtendCfgInfo(const char*, const char*) { return *this; }

  infercheck::host::Box<infercheck::host::PortDefinitions> definition;
};

class OpAICoreDef {
 public:
  OpAICoreDef& AddConfig(const char* chip);
  OpAICoreDef& AddConfig(const char* chip, const OpAICoreConfig& config);

  OpAICoreDef& SetTiling(gert::OpImplRegisterV2::TilingKernelFunc function);
  OpAICoreDef& SetCheckSupport(optiling::OP_CHECK_FUNC) { return *this; }
  OpAICoreDef& SetOpSelectFormat(optiling::OP_CHECK_FUNC) { return *this; }
  OpAICoreDef& SetOpSupportInfo(optiling::OP_CHECK_FUNC) { return *this; }
  OpAICoreDef& SetOpSpecInfo(optiling::OP_CHECK_FUNC) { return *this; }
  OpAICoreDef& SetParamGeneralize(optiling::PARAM_GENERALIZE_FUNC) { return *this; }
  OpAICoreDef& LaunchWithZeroEleOutputTensors(bool) { return *this; }
  gert::OpImplRegisterV2::TilingKernelFunc GetTiling();
  optiling::OP_CHECK_FUNC GetCheckSupport() { return nullptr; }
  optiling::OP_CHECK_FUNC GetOpSelectFormat() { return nullptr; }
  optiling::OP_CHECK_FUNC GetOpSupportInfo() { return nullptr; }
  optiling::OP_CHECK_FUNC GetOpSpecInfo() { return nullptr; }
  optiling::PARAM_GENERALIZE_FUNC GetParamGeneralize() { return nullptr; }

  infercheck::host::Box<infercheck::host::ChipDefinitions> definition;
};

class OpAICPUDef {
 public:
  OpAICPUDef& Engine(const char*) { return *this; }
  OpAICPUDef& FlagPartial(bool) { return *this; }
  OpAICPUDef& FlagAsync(bool) { return *this; }
  OpAICPUDef& ComputeCost(const char*) { return *this; }
  OpAICPUDef& OpKernelLib(const char*) { return *this; }
  OpAICPUDef& KernelSo(const char*) { return *this; }
  OpAICPUDef& FunctionName(const char*) { return *this; }
  OpAICPUDef& UserDefined(bool) { return *this; }
  OpAICPUDef& ExtendCfgInfo(const char*, const char*) { return *this; }
};
using OpHostCPUDef = OpAICPUDef;

class OpMC2Def {
 public:
  OpMC2Def& HcclGroup(const char*) { return *this; }
  OpMC2Def& HcclGroup(std::initializer_list<const char*>) { return *this; }
  OpMC2Def& HcclGroup(const std::vector<const char*>&) { return *this; }
  void HcclServerType(enum HcclServerType, const char* = nullptr) {}
};

/// Naming a port or an attribute again reopens it.
class OpDef {
 public:
  explicit OpDef(const char* op);

  OpParamDef& Input(const char* name);
  OpParamDef& Output(const char* name);
  OpAttrDef& Attr(const char* name);
  OpDef& SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc function);
  OpDef& SetInferDataType(gert::OpImplRegisterV2::InferDataTypeKernelFunc function);
  OpDef& SetInferShapeRange(gert::OpImplRegisterV2::InferShapeRangeKernelFunc function);
  gert::OpImplRegisterV2::InferShapeKernelFunc GetInferShape();
  gert::OpImplRegisterV2::InferDataTypeKernelFunc GetInferDataType();
  gert::OpImplRegisterV2::InferShapeRangeKernelFunc GetInferShapeRange();
  OpAICoreDef& AICore();

  OpAICPUDef& AICPU() { return infercheck_cpu_; }
  OpHostCPUDef& HostCPU() { return infercheck_cpu_; }
  OpMC2Def& MC2() { return infercheck_mc2_; }
  OpDef& Comment(CommentSection, const char*) { return *this; }
  OpDef& FormatMatchMode(FormatCheckOption) { return *this; }
  OpDef& EnableFallBack() { return *this; }

  // Subclasses see these names, hence the prefix.
  infercheck::host::Box<infercheck::host::Definition> infercheck_definition;

 private:
  OpAICPUDef infercheck_cpu_;
  OpMC2Def infercheck_mc2_;
};

}  // namespace ops
