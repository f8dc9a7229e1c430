# The ways in which another project takes the library.

set(ways add_subdirectory FetchContent compiler_alone)
if(OCKHAM_INSTALL)
    list(APPEND ways find_package)
endif()
get_target_property(eigen_folders Eigen3::Eigen INTERFACE_INCLUDE_DIRECTORIES)
list(GET eigen_folders 0 eigen_folder)

foreach(way IN LISTS ways)
    add_test(
        NAME consumer.${way}
        COMMAND
            ${CMAKE_COMMAND} -DWAY=${way} -DSOURCE=${PROJECT_SOURCE_DIR}
            -DBUILD=${PROJECT_BINARY_DIR} -DWORK=${CMAKE_CURRENT_BINARY_DIR}/consumers/${way}
            -DCOMPILER=${CMAKE_CXX_COMPILER} -DGENERATOR=${CMAKE_GENERATOR} -DEIGEN=${eigen_folder}
            -DEigen3_DIR=${Eigen3_DIR} -DMPI=$<TARGET_EXISTS:ockham::mpi>
            -DCOMPILED=${OCKHAM_BUILD_COMPILED} -DPROCESSOR=${CMAKE_SYSTEM_PROCESSOR}
            -P ${CMAKE_CURRENT_LIST_DIR}/run_consumer.cmake)
endforeach()

add_executable(fast_math ${CMAKE_CURRENT_SOURCE_DIR}/consumer/fast_math.cpp)
target_link_libraries(fast_math PRIVATE ockham::ockham)
ockham_add_flags(fast_math "-O2;-ffast-math;-fno-finite-math-only")
add_test(NAME consumer.fast_math COMMAND fast_math)
