# Builds tests/consumer from nothing in WORK, taking the library in the given WAY, and runs it.

function(run)
    execute_process(COMMAND ${ARGN} COMMAND_ECHO STDOUT COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(REMOVE_RECURSE ${WORK})
file(MAKE_DIRECTORY ${WORK})
if(WAY STREQUAL compiler_alone)
    # The headers keep to C++20, though the project itself is built as C++23.
    run(${COMPILER} -std=c++20 -O2 -I${SOURCE}/include -I${EIGEN} ${SOURCE}/tests/consumer/main.cpp
        -o ${WORK}/consumer)
else()
    if(WAY STREQUAL find_package)
        run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${WORK}/prefix)
    endif()
    run(${CMAKE_COMMAND} -S ${SOURCE}/tests/consumer -B ${WORK} -G ${GENERATOR} -DWAY=${WAY}
        -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_PREFIX_PATH=${WORK}/prefix
        -DEigen3_DIR=${Eigen3_DIR} -DMPI=${MPI} -DCOMPILED=${COMPILED})
    run(${CMAKE_COMMAND} --build ${WORK})
endif()
run(${WORK}/consumer)

if(WAY STREQUAL find_package AND COMPILED)
    run(${WORK}/everyday ${SOURCE}/examples/data/auto_mpg.csv)
endif()
if(WAY STREQUAL find_package AND COMPILED AND PROCESSOR STREQUAL x86_64)
    execute_process(COMMAND ${CMAKE_COMMAND} --build ${WORK} --target other_march
                    OUTPUT_VARIABLE complaint ERROR_VARIABLE complaint)
    if(NOT complaint MATCHES "undefined.*compiled_with_the_same_march_and_eigen")
        message(FATAL_ERROR "A program with another -march was not refused: ${complaint}")
    endif()
endif()

if(WAY STREQUAL find_package)
    execute_process(COMMAND ${CMAKE_COMMAND} -S ${SOURCE}/tests/consumer -B ${WORK} -DCOMPONENTS=gpu
                    OUTPUT_QUIET ERROR_VARIABLE complaint)
    if(NOT complaint MATCHES "no component 'gpu'")
        message(FATAL_ERROR "An unknown component was not refused: ${complaint}")
    endif()
endif()
