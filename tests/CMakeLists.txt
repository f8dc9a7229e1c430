find_package(Catch2 REQUIRED)
find_package(nlohmann_json REQUIRED)

cmake_path(SET beside_checkout NORMALIZE ${PROJECT_SOURCE_DIR}/../shared/data)
set(OCKHAM_REFERENCE_DATA ${beside_checkout} CACHE PATH "The folder of published reference tables")

include(cmake/suites.cmake)
include(cmake/headers.cmake)
include(cmake/documents.cmake)
include(cmake/consumers.cmake)
if(TARGET ockham::mpi)
    include(cmake/mpi.cmake)
endif()
