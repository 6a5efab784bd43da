; The build defines VERSION, VERSION_NUMBERS, PAYLOAD, OUTPUT, ICON, SIZE_KB and SUFFIXES.
; Options: /S (silent), /AllUsers (needs an administrator), and last, /D=FOLDER.

Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
AllowSkipFiles off

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define NAME "Motor Workbench"
!define WINDOW_EXE "motor-workbench-window.exe"
!define RUNTIME "$INSTDIR\workbench-runtime"
!define PROG_ID "MotorWorkbench.Recording"
!define CLASSES "Software\Classes"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\MotorWorkbench"

Name "${NAME}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\${NAME}" ; Browse adds its last part to the folder that is picked.
BrandingText "${NAME} ${VERSION}"
VIProductVersion "${VERSION_NUMBERS}"
VIAddVersionKey ProductName "${NAME}"
VIAddVersionKey FileDescription "${NAME} installer"
VIAddVersionKey FileVersion "${VERSION}"

Var Scope ; "user" or "machine"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\bin\${WINDOW_EXE}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "${NAME} will be removed. Your recordings, models, settings and machine history stay."
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Refuse MESSAGE
  MessageBox MB_ICONSTOP "${MESSAGE}" /SD IDOK
  SetErrorLevel 2
  Quit
!macroend

!macro EditPath ACTION
  ExecWait '"${RUNTIME}\pythonw.exe" -B -m workbench_start.search_path ${ACTION} $Scope "$INSTDIR\bin"'
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend

; A library that is in use cannot be opened for writing.
!macro WaitUntilClosed
  ${DoWhile} ${FileExists} "${RUNTIME}\python311.dll"
    ClearErrors
    FileOpen $0 "${RUNTIME}\python311.dll" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION \
        "${NAME} is running, or its folder cannot be changed. Close it and try again." /SD IDCANCEL IDRETRY`
      SetErrorLevel 2
      Quit
    ${EndIf}
  ${Loop}
!macroend

; Only what the installer wrote: the user may have chosen a folder with files of their own.
!macro RemoveProgram
  !insertmacro WaitUntilClosed
  ${If} ${FileExists} "${RUNTIME}\pythonw.exe"
    !insertmacro EditPath remove
  ${EndIf}
  RMDir /r "${RUNTIME}"
  Delete "$INSTDIR\bin\motor-workbench.exe"
  Delete "$INSTDIR\bin\${WINDOW_EXE}"
  Delete "$INSTDIR\third-party-licences.txt"
  Delete "$INSTDIR\uninstall-motor-workbench.exe"
  RMDir "$INSTDIR\bin"
  RMDir "$INSTDIR"
!macroend

; This adds the program to "Open with". What a double click opens stays as it is.
!macro Register SUFFIX
  WriteRegStr SHCTX "${CLASSES}\${SUFFIX}\OpenWithProgids" "${PROG_ID}" ""
!macroend

!macro Unregister SUFFIX
  DeleteRegValue SHCTX "${CLASSES}\${SUFFIX}\OpenWithProgids" "${PROG_ID}"
  DeleteRegKey /ifempty SHCTX "${CLASSES}\${SUFFIX}\OpenWithProgids"
  DeleteRegKey /ifempty SHCTX "${CLASSES}\${SUFFIX}"
!macroend

; It defines ForEachSuffix.
!include "${SUFFIXES}"

!macro RefreshExplorer
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Function .onInit
  ${IfNot} ${AtLeastBuild} 17763
    !insertmacro Refuse "${NAME} needs Windows 10 (version 1809) or later."
  ${EndIf}
  StrCpy $Scope user
  StrCpy $1 "$LOCALAPPDATA\Programs\${NAME}"
  ; Without /D, the earlier version's folder comes first.
  ${If} $INSTDIR == $1
    StrCpy $INSTDIR ""
  ${EndIf}
  ${GetParameters} $0
  ClearErrors
  ${GetOptions} $0 "/AllUsers" $0
  ${IfNot} ${Errors}
    UserInfo::GetAccountType
    Pop $0
    ${If} $0 != Admin
      !insertmacro Refuse "To install for all users, run the installer as an administrator."
    ${EndIf}
    SetShellVarContext all
    StrCpy $Scope machine
    StrCpy $1 "$PROGRAMFILES64\${NAME}"
  ${EndIf}
  ${If} $INSTDIR == ""
    ReadRegStr $INSTDIR SHCTX "${UNINSTALL_KEY}" InstallLocation
  ${EndIf}
  ${If} $INSTDIR == ""
    StrCpy $INSTDIR $1
  ${EndIf}
FunctionEnd

Section
  ; The new folder is tried before the earlier version goes, so that a bad choice costs nothing.
  CreateDirectory "$INSTDIR"
  ClearErrors
  GetTempFileName $0 "$INSTDIR"
  ${If} ${Errors}
    !insertmacro Refuse "$INSTDIR cannot be written to. Choose a folder of your own."
  ${EndIf}
  Delete $0

  ; The earlier version, wherever it is. Its files would otherwise mix with the new ones.
  Push $INSTDIR
  ReadRegStr $0 SHCTX "${UNINSTALL_KEY}" InstallLocation
  ${If} $0 != ""
    StrCpy $INSTDIR $0
    !insertmacro RemoveProgram
  ${EndIf}
  Pop $INSTDIR
  !insertmacro RemoveProgram

  SetOutPath "$INSTDIR"
  File /r "${PAYLOAD}/*"
  WriteUninstaller "$INSTDIR\uninstall-motor-workbench.exe"
  !insertmacro EditPath add

  CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "$INSTDIR\bin\${WINDOW_EXE}"

  WriteRegStr SHCTX "${CLASSES}\${PROG_ID}" "" "${NAME} file"
  WriteRegStr SHCTX "${CLASSES}\${PROG_ID}\DefaultIcon" "" "$INSTDIR\bin\${WINDOW_EXE},0"
  WriteRegStr SHCTX "${CLASSES}\${PROG_ID}\shell\open\command" "" '"$INSTDIR\bin\${WINDOW_EXE}" "%1"'
  !insertmacro ForEachSuffix Register
  !insertmacro RefreshExplorer

  WriteRegStr SHCTX "${UNINSTALL_KEY}" DisplayName "${NAME}"
  WriteRegStr SHCTX "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr SHCTX "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\bin\${WINDOW_EXE}"
  WriteRegStr SHCTX "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
  WriteRegStr SHCTX "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall-motor-workbench.exe"'
  WriteRegStr SHCTX "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall-motor-workbench.exe" /S'
  WriteRegDWORD SHCTX "${UNINSTALL_KEY}" EstimatedSize ${SIZE_KB}
  WriteRegDWORD SHCTX "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD SHCTX "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

Function un.onInit
  StrCpy $Scope user
  ReadRegStr $0 HKLM "${UNINSTALL_KEY}" InstallLocation
  ${If} $0 == $INSTDIR
    UserInfo::GetAccountType
    Pop $0
    ${If} $0 != Admin
      !insertmacro Refuse "It was installed for all users. Run $INSTDIR\uninstall-motor-workbench.exe as an administrator."
    ${EndIf}
    SetShellVarContext all
    StrCpy $Scope machine
  ${EndIf}
FunctionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$SMPROGRAMS\${NAME}.lnk"
  !insertmacro ForEachSuffix Unregister
  DeleteRegKey SHCTX "${CLASSES}\${PROG_ID}"
  DeleteRegKey SHCTX "${UNINSTALL_KEY}"
  !insertmacro RefreshExplorer
SectionEnd
