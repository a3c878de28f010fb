import SatchelApp

/// Every route of the console, under the rank that it needs (S2). One that is not here is refused.
enum Routes {
  static let all: [(rank: Rank, route: Route)] = [
    (.viewer, forViewers), (.reviewer, forReviewers), (.manager, forManagers),
    (.keeper, forKeepers),
    (.atMachine, atTheMachine),
  ].flatMap { rank, routes in routes.map { (rank, $0) } }

  private static let byName = Dictionary(
    uniqueKeysWithValues: all.map { ("\($0.route.method) \($0.route.page)", $0) })

  static func find(_ method: String, _ page: String) -> (rank: Rank, route: Route)? {
    byName["\(method) \(page)"]
  }

  /// Reading and downloading.
  private static var forViewers: [Route] {
    [
      .get("") { try OverviewPage(screen: $0).overview() },
      .get("strip") { try Response($0.strip()) },
      .get("reports") { try ReportListPage(screen: $0).reports() },
      .get("report") { try ReportPage(screen: $0).report() },
      .get("summary") { try SummaryPage(screen: $0).summary() },
      .get("questions") { try QuestionsPage(screen: $0).questions() },
      .get("week") { try WeekPage(screen: $0).report() },
      .get("photo") { try ReportPage(screen: $0).photo() },
      .get("downloads") { try DownloadsPage(screen: $0).downloads() },
      .get("map") { try MapPage(screen: $0).map() },
      .get("tile") { try MapPage(screen: $0).tile() },
      .get("leaflet.min.js") { try MapPage(screen: $0).leaflet() },
      .get("leaflet.css") { try MapPage(screen: $0).leaflet() },
      .get("review") { try DecisionsPage(screen: $0).review() },
      .get("plan") { try PlanPage(screen: $0).plan() },
      .get("lists") { try ListsPage(screen: $0).lists() },
      .get("list") { try ListPage(screen: $0).list() },
      .get("entity") { try EntityPage(screen: $0).entity() },
      .get("forms") { try FormsPage(screen: $0).forms() },
      .get("devices") { try DevicesPage(screen: $0).devices() },
      .get("sheet") { try UpkeepPage(screen: $0).fingerprintSheet() },
      .post("index") { try $0.indexMore() },
      .post("downloads") { try DownloadsPage(screen: $0).downloads() },
      .post("table") { try DownloadsPage(screen: $0).downloadTable() },
      .post("evidence") { try DownloadsPage(screen: $0).downloadEvidence() },
      .post("spots") { try MapPage(screen: $0).spots() },
      .post("list-table") { try ListPage(screen: $0).downloadTable() },
      .withoutDepot("GET", "verify") { AuditScreen(console: $0, request: $1).page() },
      .withoutDepot("POST", "verify-upload") {
        try AuditScreen(console: $0, request: $1).checkUpload()
      },
      .atTheGate("GET", "job"), .atTheGate("POST", "job"), .atTheGate("POST", "choose-language"),
    ]
  }

  /// Marking, correcting and deciding.
  private static var forReviewers: [Route] {
    [
      .get("correct") { try CorrectionPage(screen: $0).ask() },
      .get("corrections") { try CorrectionTablePage(screen: $0).page() },
      .post("mark") { try MarksPanel(screen: $0).mark() },
      .post("edit") { try EditPage(screen: $0).startEdit() },
      .post("move") { try MovePanel(screen: $0).move() },
      .post("correct") { try CorrectionPage(screen: $0).correct() },
      .post("corrections-upload") { try CorrectionTablePage(screen: $0).upload() },
      .post("accept") { try DecisionsPage(screen: $0).acceptTogether() },
      .post("decide") { try DecisionsPage(screen: $0).decide() },
      .post("entity") { try EntityPage(screen: $0).correct() },
      .post("entity-settle") { try DisputesPanel(screen: $0).settle() },
    ] + Route.draft(EditPage.prefix) { try EditPage(screen: $0).edit() }
  }

  /// Importing, publishing, planning, inviting and erasing.
  private static var forManagers: [Route] {
    [
      .get("erase") { try ErasurePage(screen: $0).askBeforeErasing() },
      .get("list-plan") { try ListPlanPanel(screen: $0).preview() },
      .get("entity-erase") { try ErasurePage(screen: $0).askBeforeErasingEntity() },
      .get("head-office") { try HeadOfficePage(screen: $0).headOffice() },
      .get("upkeep") { try UpkeepPage(screen: $0).upkeep() },
      .get("keeper") { try KeeperPage(screen: $0).ask() },
      .get("check") { try CheckPage(screen: $0).page() },
      .get("forward") { try ForwardPage(screen: $0).page() },
      .get("erase-assignment") { try ErasurePage(screen: $0).askBeforeErasingAssignment() },
      .post("erase-assignment") { try ErasurePage(screen: $0).eraseAssignment() },
      .post("check") { try CheckPage(screen: $0).start() },
      .post("forward") { try ForwardPage(screen: $0).start() },
      .post("") { try ImportPanel(screen: $0).startImport() },
      .post("erase") { try ErasurePage(screen: $0).erase() },
      .post("decide-erasure") { try DoubtedErasuresPanel(screen: $0).decide() },
      .post("questions") { try QuestionsPage(screen: $0).rename() },
      .post("background") { try MapPage(screen: $0).changeBackground() },
      .post("plan-upload") { try PlanUploadPanel(screen: $0).uploadPlan() },
      .post("assign") { try PlanPage(screen: $0).assign() },
      .post("list-upload") { try ListsPage(screen: $0).upload() },
      .post("list-share") { try ListPage(screen: $0).share() },
      .post("list-plan") { try ListPlanPanel(screen: $0).addToPlan() },
      .post("entity-erase") { try ErasurePage(screen: $0).eraseEntity() },
      .post("form-upload") { try FormsPage(screen: $0).uploadForm() },
      .post("retire") { try FormsPage(screen: $0).retireForm() },
      .post("invite") { try InvitesPanel(screen: $0).invite() },
      .post("team-upload") { try InvitesPanel(screen: $0).inviteTeam() },
      .post("cancel-invite") { try InvitesPanel(screen: $0).cancelInvite() },
      .post("approve") { try DevicesPage(screen: $0).approveDevice() },
      .post("discard") { try DevicesPage(screen: $0).discardDevice() },
      .post("revoke") { try DevicesPage(screen: $0).revoke() },
      .post("clear-flags") { try DevicesPage(screen: $0).clearFlags() },
      .post("token") { try InvitesPanel(screen: $0).issueToken() },
      .post("revoke-token") { try InvitesPanel(screen: $0).revokeToken() },
      .post("confirm-devices") { try DevicesPage(screen: $0).confirmDevices() },
      .post("settings") { try UpkeepPage(screen: $0).saveSettings() },
      .post("ship") { try HeadOfficePage(screen: $0).startShipping(toNewKeys: false) },
      .post("stamp") { try StampsPanel(screen: $0).stampOverNetwork() },
      .post("stamp-request") { try StampsPanel(screen: $0).downloadStampRequest() },
      .post("stamp-upload") { try StampsPanel(screen: $0).uploadStamp() },
      .post("keeper") { try KeeperPage(screen: $0).prove() },
      .withoutDepot("POST", "verify") { try AuditScreen(console: $0, request: $1).startChecking() },
      .atTheGate("POST", "eject"),
    ] + Route.draft(TrialPage.prefix) { try TrialPage(screen: $0).trial() }
  }

  /// Keys, backups, staff, and where the reports may go.
  private static var forKeepers: [Route] {
    [
      .get("staff") { try StaffPage(screen: $0).staff() },
      .post("staff-add") { try StaffPage(screen: $0).add() },
      .post("staff-revoke") { try StaffPage(screen: $0).revoke() },
      .post("staff-serve") { try StaffPage(screen: $0).serve() },
      .post("backup") { try BackupPanel(screen: $0).startBackup() },
      .post("recovery-sheet") { try BackupPanel(screen: $0).newSheet() },
      .post("replace-keys") { try KeysPanel(screen: $0).replaceKeys() },
      .post("not-stolen") { try KeysPanel(screen: $0).confirmNotStolen() },
      .post("ship-first") { try HeadOfficePage(screen: $0).startShipping(toNewKeys: true) },
      .post("forget-archive") { try HeadOfficePage(screen: $0).forget() },
      .post("forward-server") { try ForwardPage(screen: $0).changeServer() },
      .post("sync-serve") { try NetworkPanel(screen: $0).serve() },
      .post("rescue") { try RescuePanel(screen: $0).startRescue() },
    ]
  }

  private static var atTheMachine: [Route] {
    [
      .withoutDepot("POST", "make") { try NewDepotScreen(console: $0, request: $1).make() },
      .withoutDepot("POST", "restore") {
        try NewDepotScreen(console: $0, request: $1).startRestoring()
      },
      .atTheGate("POST", "close"),
    ]
  }
}
