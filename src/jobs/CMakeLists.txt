hubble_library(jobs ONCE_A_FRAME PUBLIC hubble_session hubble_output PRIVATE hubble_atlas_writing nlohmann_json::nlohmann_json)

hubble_version_definitions(definitions)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS "${definitions}")
