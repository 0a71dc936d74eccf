# private_apt RELEASE TYPE ARGUMENT...: runs apt-get on the deb or deb-src entries of that release
# of Debian, at the system's mirror. Its state is in ./apt, so the system's is left alone.
private_apt() {
  local apt=(apt-get -qq -o Dir::Etc::SourceList="$PWD/apt/sources.list" -o Dir::Etc::SourceParts=-
    -o Dir::State::Lists="$PWD/apt/lists" -o Dir::Cache="$PWD/apt/cache"
    -o APT::Sandbox::User="$(id -un)")
  mkdir -p apt/lists/partial apt/cache
  # shellcheck disable=SC2016 # apt expands these.
  apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Release: bookworm' \
    'Created-By: Packages' 'Component: main' | sed "s/.*/$2 & $1 main/" | sort -u >apt/sources.list
  "${apt[@]}" update
  "${apt[@]}" "${@:3}"
}
