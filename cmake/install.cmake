include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/ockham)

set(archive ${CMAKE_STATIC_LIBRARY_PREFIX}ockham${CMAKE_STATIC_LIBRARY_SUFFIX})
file(RELATIVE_PATH archive_from_package ${CMAKE_INSTALL_FULL_DATADIR}/cmake/ockham
     ${CMAKE_INSTALL_FULL_LIBDIR}/${archive})
configure_file(${CMAKE_CURRENT_LIST_DIR}/ockham-config.cmake.in ockham-config.cmake @ONLY)
write_basic_package_version_file(ockham-config-version.cmake COMPATIBILITY SameMinorVersion
                                 ARCH_INDEPENDENT)

install(DIRECTORY include/ockham TYPE INCLUDE)
install(TARGETS ockham EXPORT ockham-targets)
install(EXPORT ockham-targets NAMESPACE ockham:: DESTINATION ${package_folder})
# Optional, so that the headers can be installed without building anything.
if(PROJECT_IS_TOP_LEVEL AND OCKHAM_BUILD_COMPILED)
    install(TARGETS ockham_compiled EXPORT ockham-compiled OPTIONAL)
    install(EXPORT ockham-compiled NAMESPACE ockham:: DESTINATION ${package_folder})
endif()
install(FILES ${PROJECT_BINARY_DIR}/ockham-config.cmake
              ${PROJECT_BINARY_DIR}/ockham-config-version.cmake cmake/ockham-mpi.cmake
        DESTINATION ${package_folder})
install(FILES LICENSE TYPE DOC)

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ)
    set(CPACK_SOURCE_GENERATOR TGZ)
    set(CPACK_SOURCE_IGNORE_FILES ^${PROJECT_SOURCE_DIR}/build/ /[.]git/)
    include(CPack)
endif()
