# The package files find everything relative to themselves, so an installation can be moved.
install(FILES include/lysa_assets.h TYPE INCLUDE)
install(FILES ${archives} TYPE LIB)
install(PROGRAMS ${shared} DESTINATION ${shared_folder})
if(NOT shared_name STREQUAL built_name)
  file(CREATE_LINK ${shared_name} ${PROJECT_BINARY_DIR}/${built_name} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/${built_name} TYPE LIB)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/LysaAssets)
set(scope "")
configure_file(cmake/targets.cmake.in LysaAssetsTargets.cmake @ONLY)
configure_package_config_file(cmake/LysaAssetsConfig.cmake.in LysaAssetsConfig.cmake
  INSTALL_DESTINATION ${package_folder}
  PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR shared_folder)
write_basic_package_version_file(LysaAssetsConfigVersion.cmake COMPATIBILITY SameMinorVersion)
foreach(part Config ConfigVersion Targets)
  install(FILES ${PROJECT_BINARY_DIR}/LysaAssets${part}.cmake DESTINATION ${package_folder})
endforeach()

file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN system_libraries " -l" system_flags)
configure_file(cmake/lysa-assets.pc.in lysa-assets.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/lysa-assets.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
