// The whole loop, on made-up data. Run it in Satchel's samples folder, and name an empty folder.
import Foundation
import SatchelDepot
import SatchelDevice
import SatchelEvidence
import SatchelParity
import SatchelPhotos
import SatchelTables

let work = CommandLine.arguments.dropFirst().first ?? "."
let stick = "\(work)/stick"
try FileManager.default.createDirectory(atPath: stick, withIntermediateDirectories: true)

// At the depot
let depot = try await Depot.create(
  in: "\(work)/depot", name: "Water board", capabilities: [.parity])
try await depot.addForm(String(contentsOfFile: "pump.form.json", encoding: .utf8))
try await depot.saveAssignments(AssignmentTable(contentsOf: "assignments.csv").assignments)
let invite = try await depot.writeInvite(for: "north", to: "\(stick)/north.invite")

// In the field
let device = try await Device.enrol(
  in: "\(work)/device", invite: "\(stick)/north.invite", code: invite.secretCode,
  capabilities: [.parity, .photoShrinking])
let report = try await device.startReport(on: .assignment("P-001"))
try await device.answer(report, with: ["condition": "worn", "flow": 12.5])
try await device.attach([NewPhoto(file: "photos/pump.jpg", field: "pump")], to: report)
try await device.complete(report)
try await device.export(to: stick) { print($0.activity, $0.done) }

// The stick goes there and back
print("Accepted:", try await depot.importBundles(from: [stick]).tally.accepted)
try await device.receive(from: stick)
print("State:", try await device.detail(of: report).summary.state.rawValue)

// For the office, and for an auditor
try await depot.exportTable(ofForm: "pump", as: .xlsx, to: "\(work)/pumps.xlsx")
try await depot.writeEvidence(of: [report], to: "\(work)/evidence.zip")
let check = try await Verification(
  ofPackageAt: "\(work)/evidence.zip", depotFingerprint: depot.fingerprint)
print("Evidence:", check.status)
