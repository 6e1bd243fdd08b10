// File names, without <filesystem> in every reader.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hubble::io {

bool exists(const std::string& path);
bool is_folder(const std::string& path);
bool is_same_file(const std::string& a, const std::string& b);

std::string file_name(std::string_view path);
std::string folder_of(std::string_view path);  // Ends with a slash, or is empty for the working directory.
std::string with_slash(const std::string& folder);
std::string without_gz(std::string_view path);

// Sorted, without hidden files. Empty if the folder cannot be listed.
std::vector<std::string> names_in(const std::string& folder);
// Each NAME for which `base`.NAME exists.
std::vector<std::string> suffixes_of(const std::string& base);

}  // namespace hubble::io
