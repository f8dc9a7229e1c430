# Runs PROGRAM, in EMULATOR if there is one, and copies to LOG what it says it skipped.
execute_process(COMMAND ${EMULATOR} ${PROGRAM} RESULT_VARIABLE status OUTPUT_VARIABLE output
                ECHO_OUTPUT_VARIABLE)
string(REGEX MATCHALL "SKIPPED[^\n]*\n" skipped "${output}")
file(WRITE ${LOG} "" ${skipped})
if(NOT status EQUAL 0)
    message(FATAL_ERROR "${PROGRAM} failed: ${status}")
endif()
