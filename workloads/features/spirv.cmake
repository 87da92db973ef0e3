# Assembles SOURCE with ASSEMBLER into OUTPUT, a source file that defines `affine_module()`.
set(bytes "")
if(ASSEMBLER)
  execute_process(COMMAND ${ASSEMBLER} --target-env spv1.0 ${SOURCE} -o ${OUTPUT}.spv
                  COMMAND_ERROR_IS_FATAL ANY)
  file(READ ${OUTPUT}.spv digits HEX)
  string(REGEX REPLACE ".." "'\\\\x\\0'," bytes ${digits})
endif()
file(WRITE ${OUTPUT} "#include <string>
namespace clbench::workloads {
std::string affine_module() { return {${bytes}}; }
}
")
