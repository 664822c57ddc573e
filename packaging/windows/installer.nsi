; Installs SKT for one user, with no administrator. release.py defines the names in capitals that are not set here.

; NSIS's own Windows release can make only a 32-bit installer, which serves as well.
!if /FileExists "${NSISDIR}\Stubs\lzma_solid-amd64-unicode"
  Target amd64-unicode
!else
  Target x86-unicode
!endif

!include MUI2.nsh
!include LogicLib.nsh
!include WinVer.nsh
!include x64.nsh

!define CLASSES "Software\Classes"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\SKT"

Name "SKT"
OutFile "${TARGET}"
RequestExecutionLevel user
InstallDir "$LOCALAPPDATA\Programs\SKT"
InstallDirRegKey HKCU "${LISTING}" "InstallLocation"
; Otherwise a silent install passes over a file that it cannot write, and reports success.
AllowSkipFiles off
SetCompressor /SOLID lzma
ManifestDPIAware true
ManifestSupportedOS all
BrandingText "SKT ${VERSION}"

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=1033 "ProductName" "SKT"
VIAddVersionKey /LANG=1033 "ProductVersion" "${VERSION}"
VIAddVersionKey /LANG=1033 "FileVersion" "${VERSION}"
VIAddVersionKey /LANG=1033 "FileDescription" "SKT installer"
VIAddVersionKey /LANG=1033 "CompanyName" "SKT"
VIAddVersionKey /LANG=1033 "LegalCopyright" "MIT licence"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${BANNER}"
!define MUI_ABORTWARNING
!define MUI_WELCOMEPAGE_TITLE "Install SKT ${VERSION}"
!define MUI_WELCOMEPAGE_TEXT "SKT turns a patient table into a validated outcome model that you can read.$\r$\n$\r$\n\
  It is installed for you alone. It needs no administrator and no network, and patient data never leaves this \
  computer.$\r$\n$\r$\nSKT is a research tool, not a certified medical device."
!define MUI_FINISHPAGE_TITLE "SKT is installed"
!define MUI_FINISHPAGE_TEXT "You will find it in the Start menu.$\r$\n$\r$\n\
  To check that it works on this computer, choose Help > Run the self-test."
!define MUI_FINISHPAGE_RUN "$INSTDIR\${WINDOWED}"
!define MUI_FINISHPAGE_RUN_TEXT "Open SKT"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes the SKT program. Your tables, projects, models and reports are left as they are."

!insertmacro MUI_PAGE_WELCOME
!define MUI_PAGE_CUSTOMFUNCTION_LEAVE CheckFolder
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE "English"

!macro Refuse WORDS
  MessageBox MB_OK|MB_ICONEXCLAMATION "${WORDS}" /SD IDOK
  SetErrorLevel 2
  Abort
!macroend

; Windows lets nobody write to a running program's file.
!macro WaitUntilClosed PROGRAM
  ${DoWhile} ${FileExists} "$INSTDIR\${PROGRAM}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "SKT is running. Save your work, close it, and press Retry." /SD IDCANCEL IDCANCEL`
      SetErrorLevel 2
      Abort "SKT is still running, so nothing was changed."
    ${EndIf}
  ${Loop}
!macroend

; By name, since the user may have saved work in this folder.
!macro RemoveProgram
  !insertmacro WaitUntilClosed "${WINDOWED}"
  !insertmacro WaitUntilClosed "${CONSOLE}"
  RMDir /r "$INSTDIR\${RUNTIME}"
  RMDir /r "$INSTDIR\licences"
  Delete "$INSTDIR\${WINDOWED}"
  Delete "$INSTDIR\${CONSOLE}"
  Delete "$INSTDIR\LICENSE.txt"
  Delete "$INSTDIR\README.txt"
!macroend

!macro Associate SUFFIX KIND WORDS
  WriteRegStr HKCU "${CLASSES}\${SUFFIX}" "" "${KIND}"
  WriteRegStr HKCU "${CLASSES}\${KIND}" "" "${WORDS}"
  WriteRegStr HKCU "${CLASSES}\${KIND}\DefaultIcon" "" '"$INSTDIR\${WINDOWED}",0'
  WriteRegStr HKCU "${CLASSES}\${KIND}\shell\open\command" "" '"$INSTDIR\${WINDOWED}" "%1"'
!macroend

!macro Dissociate SUFFIX KIND
  ReadRegStr $0 HKCU "${CLASSES}\${SUFFIX}" ""
  ${If} $0 == "${KIND}"
    DeleteRegKey HKCU "${CLASSES}\${SUFFIX}"
  ${EndIf}
  DeleteRegKey HKCU "${CLASSES}\${KIND}"
!macroend

!macro TellExplorer
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Function .onInit
  ${IfNot} ${RunningX64}
  ${OrIfNot} ${AtLeastBuild} 17763
    !insertmacro Refuse "SKT needs a 64-bit Windows 10, version 1809, or later."
  ${EndIf}
FunctionEnd

; Files of the user's that have the same names as SKT's would be replaced, and later removed.
Function CheckFolder
  ${IfNot} ${FileExists} "$INSTDIR\${RUNTIME}\*.*"
    ${If} ${FileExists} "$INSTDIR\licences"
    ${OrIf} ${FileExists} "$INSTDIR\LICENSE.txt"
    ${OrIf} ${FileExists} "$INSTDIR\README.txt"
    ${OrIf} ${FileExists} "$INSTDIR\Uninstall.exe"
      !insertmacro Refuse "This folder holds files that SKT would replace. Choose an empty folder."
    ${EndIf}
  ${EndIf}
  ClearErrors
  CreateDirectory "$INSTDIR"
  GetTempFileName $0 "$INSTDIR"
  ${If} ${Errors}
    !insertmacro Refuse "You may not write to this folder. Choose one of your own, such as $LOCALAPPDATA\Programs\SKT."
  ${EndIf}
  Delete $0
  RMDir "$INSTDIR"
FunctionEnd

Section
  Call CheckFolder
  ${If} ${FileExists} "$INSTDIR\${RUNTIME}\*.*"
    !insertmacro RemoveProgram
  ${EndIf}
  SetOutPath "$INSTDIR"
  File /r "${SOURCE}\*"
  WriteUninstaller "$INSTDIR\Uninstall.exe"

  SetOutPath "$DOCUMENTS"
  CreateShortcut "$SMPROGRAMS\SKT.lnk" "$INSTDIR\${WINDOWED}"
  !insertmacro Associate ".sktproj" "SKT.Project" "SKT project"
  !insertmacro Associate ".sktmodel" "SKT.Model" "SKT model"
  !insertmacro TellExplorer

  WriteRegStr HKCU "${LISTING}" "DisplayName" "SKT"
  WriteRegStr HKCU "${LISTING}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${LISTING}" "DisplayIcon" "$INSTDIR\${WINDOWED}"
  WriteRegStr HKCU "${LISTING}" "Publisher" "SKT"
  WriteRegStr HKCU "${LISTING}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${LISTING}" "UninstallString" '"$INSTDIR\Uninstall.exe"'
  WriteRegStr HKCU "${LISTING}" "QuietUninstallString" '"$INSTDIR\Uninstall.exe" /S'
  WriteRegDWORD HKCU "${LISTING}" "EstimatedSize" ${KIBIBYTES}
  WriteRegDWORD HKCU "${LISTING}" "NoModify" 1
  WriteRegDWORD HKCU "${LISTING}" "NoRepair" 1
SectionEnd

Function un.onInit
  ${IfNot} ${FileExists} "$INSTDIR\${RUNTIME}\*.*"
    !insertmacro Refuse "SKT is not in this uninstaller's folder, so nothing was removed. Install SKT again, and then uninstall it under Settings > Apps."
  ${EndIf}
FunctionEnd

Section "Uninstall"
  !insertmacro RemoveProgram
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"

  ; A later copy in another folder has taken these over.
  ReadRegStr $0 HKCU "${LISTING}" "InstallLocation"
  ${If} $0 == $INSTDIR
    Delete "$SMPROGRAMS\SKT.lnk"
    !insertmacro Dissociate ".sktproj" "SKT.Project"
    !insertmacro Dissociate ".sktmodel" "SKT.Model"
    DeleteRegKey HKCU "${LISTING}"
    !insertmacro TellExplorer
  ${EndIf}
SectionEnd
