# Eigen's package refuses a request for another major version, and both 3.4 and 5 will do.
if(NOT TARGET Eigen3::Eigen)
    find_package(Eigen3 REQUIRED NO_MODULE)
    if(Eigen3_VERSION VERSION_LESS 3.4)
        message(FATAL_ERROR "Ockham needs Eigen 3.4 or later, but found ${Eigen3_VERSION}")
    endif()
endif()
target_link_libraries(ockham INTERFACE Eigen3::Eigen)

# An installed package looks for OpenMP again, since its user may have another compiler.
if(OCKHAM_OPENMP)
    find_package(OpenMP COMPONENTS CXX)
    if(TARGET OpenMP::OpenMP_CXX)
        target_link_libraries(ockham INTERFACE $<BUILD_INTERFACE:OpenMP::OpenMP_CXX>)
    endif()
endif()
