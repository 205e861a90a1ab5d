openapi: 3.1.0
info:
  title: Sluice
  version: v1
  description: >-
    Leases and queue visibility. A lease is a job whose work happens elsewhere: it waits for a place
    in its pool, holds the place while its holder renews it, and frees it when it is finished.
    Times are milliseconds since the epoch. Answers may gain fields; an unknown field in a request
    is refused.
servers:
  - url: /
security:
  - token: []
  - {}
paths:
  /api/v1/projects/{project}/leases:
    post:
      operationId: submitLease
      summary: Asks for a place
      parameters:
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/waitMs"
        - name: traceparent
          in: header
          description: A W3C trace context, which becomes the parent of the job's spans.
          schema: {type: string}
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Submission"}
      responses:
        "200": {$ref: "#/components/responses/Lease"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/projects/{project}/leases/{jobId}:
    get:
      operationId: getLease
      summary: Reads a lease, without renewing it
      parameters:
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/jobId"
      responses:
        "200": {$ref: "#/components/responses/Lease"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/projects/{project}/leases/{jobId}/renew:
    post:
      operationId: renewLease
      summary: Shows that the holder lives, whether it waits or runs
      parameters:
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/jobId"
        - $ref: "#/components/parameters/waitMs"
      responses:
        "200": {$ref: "#/components/responses/Lease"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/projects/{project}/leases/{jobId}/finish:
    post:
      operationId: finishLease
      summary: Frees the place
      description: A pending or cancelled lease ends as `stopped`. Repeating the call changes nothing.
      parameters:
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/jobId"
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Outcome"}
      responses:
        "200": {$ref: "#/components/responses/Lease"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/projects/{project}/leases/{jobId}/cancel:
    post:
      operationId: cancelLease
      summary: Ends a pending lease, or asks the holder of a running one to stop
      parameters:
        - $ref: "#/components/parameters/project"
        - $ref: "#/components/parameters/jobId"
      responses:
        "200": {$ref: "#/components/responses/Lease"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/pools:
    get:
      operationId: listPools
      summary: Lists every reservation, and each on-demand pool that had a job in the last 15 minutes
      parameters:
        - name: location
          in: query
          description: Shows only the pools of this location.
          schema: {type: string}
      responses:
        "200":
          description: The pools, by name.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/PoolList"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/pools/{pool}/jobs:
    get:
      operationId: listPoolJobs
      summary: Pages through a pool's running and waiting jobs
      parameters:
        - name: pool
          in: path
          required: true
          description: A reservation, such as `admin:US.prod`, or the id of an on-demand project.
          schema: {type: string}
        - name: location
          in: query
          description: Picks among a project's on-demand pools. The service's default location if absent.
          schema: {type: string}
        - name: pageSize
          in: query
          description: 0, or more than 1,000, means 1,000.
          schema: {type: integer, minimum: 0, default: 1000}
        - name: pageToken
          in: query
          description: The previous page's `nextPageToken`.
          schema: {type: string}
      responses:
        "200":
          description: The jobs, in the order of their submission.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/JobPage"}
        default: {$ref: "#/components/responses/Error"}
  /api/v1/openapi.yaml:
    get:
      operationId: getOpenApi
      summary: This description
      responses:
        "200":
          description: The file.
          content:
            application/yaml: {}
components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: Needed when the service has `auth`.
  parameters:
    project:
      name: project
      in: path
      required: true
      description: Any project id. Projects need no registration.
      schema: {type: string}
    jobId:
      name: jobId
      in: path
      required: true
      schema: {$ref: "#/components/schemas/JobId"}
    waitMs:
      name: waitMs
      in: query
      description: Holds the answer until the lease is no longer PENDING, for this long at most.
      schema: {type: integer, minimum: 0, maximum: 60000, default: 0}
  responses:
    Lease:
      description: The lease as it is now, also when it is DONE.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Job"}
    Error:
      description: The request was refused and changed nothing.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Error"}
  schemas:
    JobId:
      type: string
      description: Unique in its project, for as long as the job is retained.
      pattern: "^[A-Za-z0-9_-]{1,1024}$"
    Priority:
      type: string
      enum: [INTERACTIVE, BATCH]
    WaitReason:
      type: string
      description: The limit that holds a job back.
      enum: [threshold, target, batch_limit, backend]
    Submission:
      type: object
      additionalProperties: false
      properties:
        jobId: {$ref: "#/components/schemas/JobId"}
        requestId:
          type: string
          description: With a jobId. A submission that repeats both is answered as a renewal, not with 409.
          maxLength: 128
        location: {type: string, description: The service's default location if absent.}
        priority: {$ref: "#/components/schemas/Priority", default: INTERACTIVE}
        ttlMs:
          type: integer
          description: The lease ends when its holder is silent for this long. An open poll is not silence.
          minimum: 1
          maximum: 86400000
          default: 60000
        jobTimeoutMs:
          type: integer
          format: int64
          description: The lease is stopped this long after its creation, waiting included. 0 means never.
          minimum: 0
          maximum: 315360000000
          default: 0
        labels:
          type: object
          maxProperties: 64
          propertyNames: {minLength: 1, maxLength: 63}
          additionalProperties: {type: string, maxLength: 63}
    Outcome:
      type: object
      additionalProperties: false
      properties:
        error:
          type: object
          description: Present if the work failed.
          additionalProperties: false
          required: [message]
          properties:
            message: {type: string, maxLength: 4096}
    Job:
      type: object
      required: [project, location, jobId, priority, state, kind, creationTime]
      properties:
        project: {type: string}
        location: {type: string}
        jobId: {$ref: "#/components/schemas/JobId"}
        priority: {$ref: "#/components/schemas/Priority"}
        state: {type: string, enum: [PENDING, RUNNING, DONE]}
        reservationId: {type: string, description: Absent on demand., examples: ["admin:US.prod"]}
        waitReason: {$ref: "#/components/schemas/WaitReason"}
        position:
          type: integer
          minimum: 1
          description: While it waits. 1 is next in its project, pool and priority.
        slots: {type: number, description: While it runs. Its share of the pool's slots now.}
        cancelRequested:
          type: boolean
          description: Present while it runs and its holder should stop the work and finish it.
        stopReason: {type: string, enum: [cancelled, job_timeout], description: Why it should stop.}
        endReason:
          type: string
          enum: [succeeded, failed, cancelled, job_timeout, queue_timeout, reservation_deleted, lease_expired]
        error:
          type: object
          description: Present if it ended without success.
          required: [reason, message]
          properties:
            reason: {type: string, examples: [failed, stopped, timeout]}
            message: {type: string}
        kind: {type: string, enum: [LEASE, QUERY]}
        ttlMs: {type: integer, description: For a lease.}
        creationTime: {type: integer, format: int64}
        startTime: {type: integer, format: int64, description: Absent if it has not started.}
        endTime: {type: integer, format: int64}
        queueDeadline: {type: integer, format: int64, description: While it waits. When it times out.}
        jobDeadline: {type: integer, format: int64, description: Until it ends. When `jobTimeoutMs` passes.}
    JobPage:
      type: object
      required: [jobs]
      properties:
        jobs: {type: array, items: {$ref: "#/components/schemas/Job"}}
        nextPageToken: {type: string, description: Absent on the last page.}
    PoolList:
      type: object
      required: [pools]
      properties:
        pools: {type: array, items: {$ref: "#/components/schemas/Pool"}}
    Pool:
      type: object
      required: [pool, project, location, running, pending, interactive, batch, waitReasons, limits, slots, projects]
      properties:
        pool: {type: string, description: Its name in metrics and in the path of its jobs.}
        project: {type: string, description: "The on-demand project, or the reservation's admin project."}
        location: {type: string}
        reservationId: {type: string, description: Absent on demand.}
        deleted: {type: boolean, description: Present while the last jobs of a deleted reservation end.}
        running: {type: integer}
        pending: {type: integer}
        interactive: {$ref: "#/components/schemas/Load"}
        batch: {$ref: "#/components/schemas/Load"}
        waitReasons: {type: array, items: {$ref: "#/components/schemas/WaitReason"}}
        limits: {$ref: "#/components/schemas/Limits"}
        slots:
          type: object
          required: [capacity, allocated]
          properties:
            capacity: {type: integer, description: "Own, borrowed and idle slots."}
            allocated: {type: integer, description: One place for each running job.}
        projects:
          type: array
          description: Those with running or pending jobs here.
          items: {$ref: "#/components/schemas/ProjectShare"}
    Limits:
      type: object
      description: Every term of the pool's limit, in jobs.
      required: [own, borrowed, idle, threshold, target, limit, interactivePeak, headroom, batchLimit]
      properties:
        own: {type: integer, description: Places in the pool's own slots.}
        borrowed: {type: integer, description: Running jobs beyond those.}
        idle: {type: integer, description: Places that it could still borrow.}
        threshold: {type: integer, description: "The sum of those three, unless the backend holds the pool below it."}
        target: {type: integer, description: The target job concurrency. 0 if there is none.}
        limit: {type: integer, description: "The threshold, capped by the target."}
        interactivePeak: {type: integer, description: "The most interactive jobs, running or pending, in five minutes."}
        headroom: {type: integer, description: Places that are kept for interactive jobs.}
        batchLimit: {type: integer, description: The limit less the headroom.}
    ProjectShare:
      type: object
      required: [project, fairShareSlots, running, pending, interactive, batch]
      properties:
        project: {type: string}
        fairShareSlots: {type: number, description: "Its equal share of the pool's slots, if it has running jobs."}
        running: {type: integer}
        pending: {type: integer}
        interactive: {$ref: "#/components/schemas/Load"}
        batch: {$ref: "#/components/schemas/Load"}
    Load:
      type: object
      description: The jobs of one priority.
      required: [running, pending, oldestWaitMs, timeoutUsed, queueFill]
      properties:
        running: {type: integer}
        pending: {type: integer}
        oldestWaitMs: {type: integer, format: int64}
        timeoutUsed: {type: number, description: "The largest wait of a pending job, over its queue timeout."}
        queueFill: {type: number, description: "The largest pending count of a project that waits here, over its queue limit."}
    Error:
      type: object
      required: [error]
      properties:
        error:
          type: object
          required: [code, message, status, errors]
          properties:
            code: {type: integer, description: The HTTP status.}
            message: {type: string}
            status: {type: string, examples: [INVALID_ARGUMENT, NOT_FOUND]}
            errors:
              type: array
              minItems: 1
              items:
                type: object
                required: [reason, message]
                properties:
                  reason: {type: string, examples: [invalid, notFound, duplicate, quotaExceeded, resourcesExceeded]}
                  location: {type: string, description: "`max_queued_jobs` when the project's queue is full."}
                  message: {type: string}
