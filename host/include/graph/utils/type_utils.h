#pragma once

#include <string>

#include "graph/ascend_string.h"
#include "graph/types.h"

namespace ge {

class TypeUtils {
 public:
  static std::string DataTypeToSerialString(DataType dtype);
  static std::string FormatToSerialString(Format format);
  static DataType SerialStringToDataType(const std::string& name);
  static Format SerialStringToFormat(const std::string& name);
  static Format DataFormatToFormat(const std::string& name);

  static AscendString DataTypeToAscendString(const DataType& dtype);
  static AscendString FormatToAscendString(const Format& format);
  static DataType AscendStringToDataType(const AscendString& name);
  static Format AscendStringToFormat(const AscendString& name);
  static Format DataFormatToFormat(const AscendString& name);

  static bool GetDataTypeLength(DataType dtype, uint32_t& length);
};

}  // namespace ge
