#!/bin/sh
# Installs SKT for this user alone, or with --uninstall removes it. Neither touches the user's own files.
set -eu

here=$(cd "$(dirname "$0")" && pwd -P)
data=${XDG_DATA_HOME:-$HOME/.local/share}
home=$data/skt-desktop
command=$HOME/.local/bin/skt
entry=$data/applications/skt-desktop.desktop
icon=$data/icons/hicolor/scalable/apps/skt-desktop.svg
types=$data/mime/packages/skt-desktop.xml
parts="skt skt-desktop skt-runtime licences LICENSE.txt README.txt install.sh skt-desktop.desktop skt-desktop.svg skt-desktop.xml"

fail() {
  echo "$1" >&2
  exit 2
}

refuse_if_running() {
  for program in /proc/[0-9]*/exe; do
    case $(readlink "$program" 2>/dev/null) in
      "$real_home"/skt | "$real_home"/skt-desktop) fail "SKT is running. Close it, and try again." ;;
    esac
  done
}

remove_parts() {
  for part in $parts; do rm -rf "${1:?}/$part"; done
}

tell_the_desktop() {
  update-mime-database "$data/mime" 2>/dev/null || true
  update-desktop-database "$data/applications" 2>/dev/null || true
}

copy() {
  # Beside the old copy first, so that a full disk leaves that one working.
  fresh=$home.new
  rm -rf "$fresh"
  mkdir -p "$fresh" "$home" || fail "Cannot write to '$data'. Check that it is yours, and has room."
  for part in $parts; do
    if ! cp -RP "$here/$part" "$fresh/"; then
      chmod -R u+w "$fresh" && rm -rf "$fresh"
      fail "Could not copy '$part'. Unpack the whole archive again, and check that there are 350 MB free."
    fi
  done
  chmod -R u+w "$fresh"
  chmod u+x "$fresh/skt" "$fresh/skt-desktop"
  remove_parts "$home"
  mv "$fresh"/* "$home/"
  rmdir "$fresh"
}

install() {
  if [ "$here" != "$real_home" ]; then
    refuse_if_running
    copy
  fi
  mkdir -p "${command%/*}" "${entry%/*}" "${icon%/*}" "${types%/*}"
  cp "$home/skt-desktop.svg" "$icon"
  cp "$home/skt-desktop.xml" "$types"
  # A desktop entry escapes these within quotation marks, and then each backslash again.
  quoted=$(printf '%s' "$home/skt-desktop" | sed -e 's/[\\"`$]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
  { grep -v '^Exec=' "$home/skt-desktop.desktop" && printf 'Exec="%s" %%f\n' "$quoted"; } >"$entry"
  tell_the_desktop
  echo "SKT is installed in '$home', and is in your applications menu."
  if [ -e "$command" ] && [ "$(readlink "$command")" != "$home/skt" ]; then
    echo "'$command' is another program's, and was left. SKT's command line is '$home/skt'."
  else
    ln -sf "$home/skt" "$command"
    echo "Its command line is '$command'."
  fi
}

uninstall() {
  [ -d "$home" ] || fail "SKT is not installed in '$home'."
  refuse_if_running
  [ "$(readlink "$command")" != "$home/skt" ] || rm "$command"
  rm -f "$entry" "$icon" "$types"
  remove_parts "$home"
  rmdir "$home" 2>/dev/null || true
  tell_the_desktop
  echo "SKT is removed. Your tables, projects, models and settings were left."
}

real_home=$(cd "$home" 2>/dev/null && pwd -P) || real_home=$home
case $* in
  "") install ;;
  --uninstall) uninstall ;;
  *) fail "Usage: sh install.sh [--uninstall]" ;;
esac
