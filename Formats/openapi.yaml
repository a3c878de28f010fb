openapi: 3.1.0
info:
  title: Satchel sync routes
  version: "1"
  description: |
    What `satchel depot serve --sync HOST:PORT` offers. Every route ends in the verdict rules of
    docs/rules.md, and every request is safe to repeat. Ignore members that you do not know.

    After a cut connection or a 503, try again with growing pauses, and honour `Retry-After`.
    Any other refusal stands until something changes.
security:
  - token: []
paths:
  /v1/bundles:
    post:
      operationId: postBundle
      summary: Import a bundle, and answer with its device's receipt
      description: Both are signed and encrypted as on a stick (README.md), so no token is needed.
      security: []
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema: {type: string, format: binary, description: At most 2.2 GB}
      responses:
        "200":
          description: The receipt. All that it tells of is durable.
          content:
            application/octet-stream:
              schema: {type: string, format: binary}
        "400": {$ref: "#/components/responses/Refusal", description: "`FILE_DAMAGED`"}
        "403": {$ref: "#/components/responses/Refusal", description: "`UNKNOWN_DEVICE`: the bundle waits for approval"}
        "413": {$ref: "#/components/responses/Refusal", description: "`LIMIT_EXCEEDED`"}
        "422": {$ref: "#/components/responses/Refusal", description: "`NOT_FOR_THIS_DEPOT`, `SIGNATURE_INVALID` or `FORMAT_TOO_NEW`"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/reports/sync:
    post:
      operationId: syncReports
      summary: Judge the reports of an app with no keys
      description: |
        The depot writes and signs an operation for each report. Each account and `deviceId` is a
        device, which is enrolled by its first request and can be revoked.

        The same `localId`, base and payload get their present verdict again, and make no revision.
        Only an open proposal is judged anew, once the form version, base revision or `assignmentId` that it was turned away for is another.
        A report that cannot be read is `REJECTED` with `OPERATION_MALFORMED`, and blocks no other.
        If a reply was lost, send that report again before any later edit of it, to learn its revision.
      requestBody:
        required: true
        description: At most 8 MB
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Batch"}
            example:
              deviceId: phone-1
              appVersion: 2.4.0
              schemaVersion: 1
              reports:
                - {localId: draft-17, assignmentId: P-001, payload: {serial: 007-A, condition: good}}
      responses:
        "200":
          description: One result for each report, in their order. All are durable.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Results"}
          links:
            addPhoto:
              operationId: addPhoto
              parameters: {serverId: "$response.body#/results/0/serverId"}
        "400": {$ref: "#/components/responses/Refusal", description: "`INPUT_INVALID`"}
        "401": {$ref: "#/components/responses/NoToken"}
        "413": {$ref: "#/components/responses/Refusal", description: "`LIMIT_EXCEEDED`"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/reports/{serverId}/photos:
    post:
      operationId: addPhoto
      summary: Add one photo to an accepted report
      description: |
        It is stored byte for byte, makes no revision, and counts toward the report's cap.
        Sending it again stores it once.
      parameters:
        - {name: serverId, in: path, required: true, schema: {type: string, format: uuid}}
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [photo]
              properties:
                photo: {type: string, format: binary, description: The file. Any one part with a file name will do.}
                field: {type: string, description: The form's slot or field that it is for}
                caption: {type: string, description: "At most 2,000 bytes"}
                deviceId: {type: string, description: The sender. By default it is the device that last sent the report.}
      responses:
        "200":
          description: The photo is durable.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Photo"}
        "400": {$ref: "#/components/responses/Refusal", description: "`INPUT_INVALID`, or `PHOTO_UNREADABLE` if it is empty"}
        "401": {$ref: "#/components/responses/NoToken"}
        "403": {$ref: "#/components/responses/Refusal", description: "`ACCESS_REVOKED`"}
        "404": {$ref: "#/components/responses/Refusal", description: "`NOT_FOUND`: there is no such report, or it is another account's"}
        "409": {$ref: "#/components/responses/Refusal", description: "`WRONG_STATE`: the report has no revision"}
        "413": {$ref: "#/components/responses/Refusal", description: "`PHOTO_LIMIT` or `LIMIT_EXCEEDED`"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /v1/assignments:
    get:
      operationId: getAssignments
      summary: What has changed in the account's assignments
      parameters:
        - name: since
          in: query
          description: The last page's `cursor`. With none, or one that the ledger lacks, it starts a full refresh.
          schema: {type: string}
      responses:
        "200":
          description: Up to 200 changes, oldest first
          content:
            application/json:
              schema: {$ref: "#/components/schemas/AssignmentPage"}
          links:
            nextPage:
              operationId: getAssignments
              parameters: {since: "$response.body#/cursor"}
        "401": {$ref: "#/components/responses/NoToken"}
        "403": {$ref: "#/components/responses/Refusal", description: "`ACCESS_REVOKED`"}
        "413": {$ref: "#/components/responses/Refusal", description: "`LIMIT_EXCEEDED`: it takes no body"}
        "503": {$ref: "#/components/responses/Unavailable"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: From `satchel depot token ACCOUNT`}
  responses:
    Refusal:
      description: Nothing was changed.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Error"}
    NoToken:
      description: "`TOKEN_INVALID`: the token is missing, unknown or revoked"
      headers:
        WWW-Authenticate: {required: true, schema: {type: string}}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Error"}
    Unavailable:
      description: "`DEPOT_UNAVAILABLE`: the depot is busy, or has trouble with its disk"
      headers:
        Retry-After: {required: true, description: Seconds, schema: {type: integer}}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Error"}
  schemas:
    Name: {type: string, minLength: 1, maxLength: 200}
    Count: {type: integer, minimum: 0, maximum: 9007199254740992}
    Hash: {type: string, pattern: "^[0-9a-f]{64}$"}
    Batch:
      type: object
      required: [deviceId, appVersion, schemaVersion, reports]
      properties:
        deviceId: {$ref: "#/components/schemas/Name", description: The app's own name for this installation}
        appVersion: {$ref: "#/components/schemas/Name"}
        schemaVersion: {$ref: "#/components/schemas/Count", description: The form version that the reports were filled in on}
        cursor: {type: [string, "null"], description: The last that came with reports or a photo. See `depotRestored`.}
        reports:
          type: array
          maxItems: 1000
          items: {$ref: "#/components/schemas/Report"}
    Report:
      type: object
      required: [localId, payload]
      properties:
        localId:
          $ref: "#/components/schemas/Name"
          description: |
            The app's own ID for the report, which it never uses for another. A UUID names the same
            report from any of the account's devices, and becomes its `serverId`.
        serverId: {type: [string, "null"], format: uuid, description: Needed for a report that another device began}
        assignmentId: {type: [string, "null"], description: It gives the form. Once the report has a revision it keeps that one's assignment and form.}
        formId: {type: [string, "null"], description: "The form that it was filled in on, in case the assignment's has changed. With it, no assignment is needed."}
        payload: {type: object, description: "All the answers, at most 1 MB"}
        baseRevision:
          description: The revision that these answers build on. None, or 0, is for a new report.
          anyOf: [{$ref: "#/components/schemas/Count"}, {type: "null"}]
        baseTag:
          type: [string, "null"]
          description: That revision's `revisionTag`. Send it if you can, since a restored depot may have given the number to another.
        schemaVersion: {$ref: "#/components/schemas/Count", description: For a report on another version than the request's}
    Results:
      type: object
      required: [results, minSupportedAppVersion, serverSchemaVersion, cursor, depotRestored]
      properties:
        cursor: {type: string, description: Opaque. Send it with the next reports.}
        depotRestored:
          type: boolean
          description: The depot was restored from a copy older than your `cursor`. Send all the reports and photos that you still have again.
        results:
          type: array
          items: {$ref: "#/components/schemas/Result"}
        minSupportedAppVersion: {type: string, description: An older app should start no new reports}
        serverSchemaVersion: {type: [integer, "null"], description: "The newest version in use of the first report's form, if it has one"}
    Result:
      type: object
      required: [localId, status]
      properties:
        localId: {type: [string, "null"], description: Null if the report had none}
        status: {enum: [ACCEPTED, CONFLICT, REJECTED]}
        serverId: {type: string, format: uuid}
        revision: {type: integer, description: "The revision that it became, or with a conflict the head's"}
        revisionTag: {type: string, description: Opaque. It names that revision for `baseTag`.}
        serverPayload: {type: object, description: "With a conflict, the head's answers. They are left out once the reply passes 16 MB."}
        serverPayloadVersion: {type: integer, description: The form version that `serverPayload` is on}
        errorCode: {type: string, description: "The verdict's code, or REPORT_ERASED for a report that the app should delete"}
        faults:
          type: array
          items:
            type: object
            required: [field, reason]
            properties: {field: {type: string}, reason: {type: string}}
    Photo:
      type: object
      required: [sha256, size, mediaType, name, cursor]
      properties:
        cursor: {type: string, description: Opaque. Send it with the next reports.}
        sha256: {$ref: "#/components/schemas/Hash"}
        size: {type: integer}
        mediaType: {type: string, description: Told from the content}
        name: {type: string}
        field: {type: string}
        caption: {type: string}
    AssignmentPage:
      type: object
      required: [assignments, removals, forms, cursor, hasMore, fullRefresh, minSupportedAppVersion]
      properties:
        assignments:
          type: array
          items:
            type: object
            required: [id, account, form, title, due, details]
            properties:
              id: {type: string}
              account: {type: string}
              form: {type: string}
              title: {type: [string, "null"]}
              due: {type: [string, "null"], format: date}
              details: {type: object}
        removals: {type: array, items: {type: string}, description: The IDs of assignments that were cancelled or moved}
        forms:
          type: array
          description: Every version of these assignments' forms, and of any other of the account's forms that has changed
          items:
            type: object
            description: The form as it was published, with two more members
            required: [id, version, schema, hash, retired]
            properties:
              id: {type: string}
              version: {type: integer}
              schema: {type: [object, boolean]}
              hash: {$ref: "#/components/schemas/Hash"}
              retired: {type: boolean}
        cursor: {type: string, description: Opaque. Keep it for the next request.}
        hasMore: {type: boolean, description: Whether to ask again at once}
        fullRefresh: {type: boolean, description: "Drop the assignments that you had, and keep your reports. Later pages add to this one."}
        minSupportedAppVersion: {type: string}
    Error:
      type: object
      required: [error]
      properties:
        error:
          type: object
          required: [code, message, hint]
          properties: {code: {type: string}, message: {type: string}, hint: {type: string}}
