<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-skt-project">
    <comment>SKT project</comment>
    <icon name="skt-desktop"/>
    <glob pattern="*.sktproj"/>
  </mime-type>
  <mime-type type="application/x-skt-model">
    <comment>SKT model</comment>
    <icon name="skt-desktop"/>
    <glob pattern="*.sktmodel"/>
  </mime-type>
</mime-info>
