cmake_minimum_required(VERSION 4.4)
project(job CXX)

if(REPOSITORY)
    include(FetchContent)
    FetchContent_Declare(ockham GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
    FetchContent_MakeAvailable(ockham)
else()
    find_package(ockham 0.1 REQUIRED)
endif()

add_executable(job job.cpp)
target_link_libraries(job PRIVATE ockham::ockham)
