package op

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
)

// The limits on jobs. Each that runs is an Odoo, or waits to be.
const (
	maxRunningJobs = 16
	keptJobs       = 32
)

// JobStatusType is the envelope's type while a job's own answer is not there yet.
const JobStatusType = "job_status"

// Progress is what a long call is doing.
type Progress struct {
	Job     string
	Message string
}

// JobStatus describes a job.
type JobStatus struct {
	ID        string  `json:"job_id"`
	Operation string  `json:"job_operation"`
	State     string  `json:"state" jsonschema:"running, succeeded, failed or cancelled."`
	Activity  string  `json:"activity" jsonschema:"The last thing that it did, such as waiting for its turn."`
	Elapsed   float64 `json:"elapsed" jsonschema:"Seconds."`
	LogFile   string  `json:"log_file,omitzero"`
}

// Job is a call of a Long operation. It can outlast the wait for it.
type Job struct {
	key     string
	safety  Safety // what the gate has let it change
	started time.Time
	cancel  context.CancelFunc
	done    chan struct{}

	mu       sync.Mutex
	status   JobStatus
	answer   *Envelope
	watchers map[*Caller]bool // true for those who have a say in whether it goes on
	detached bool             // somebody has its id, so it is wanted even with no watcher
}

// Jobs are those of one project.
type Jobs struct {
	mu     sync.Mutex
	jobs   []*Job
	closed bool
}

// Find returns a job that runs or has lately ended.
func (js *Jobs) Find(id string) (*Job, error) {
	js.mu.Lock()
	defer js.mu.Unlock()
	var known []string
	for _, job := range js.jobs {
		if known = append(known, job.Status().ID); known[len(known)-1] == id {
			return job, nil
		}
	}
	return nil, Fail("NotFoundError", "there is no job %q", id).Suggest(id, known).
		Remedy("A backend knows its last %d jobs, until it stops. check-addons-installed says how things stand.", keptJobs)
}

// Running counts the jobs that have not ended.
func (js *Jobs) Running() int {
	js.mu.Lock()
	defer js.mu.Unlock()
	return len(js.running())
}

func (js *Jobs) running() []*Job {
	return slices.DeleteFunc(slices.Clone(js.jobs), func(job *Job) bool { return job.Answer() != nil })
}

// Close cancels all jobs and waits for them.
func (js *Jobs) Close() {
	js.mu.Lock()
	js.closed = true
	running := js.running()
	js.mu.Unlock()
	for _, job := range running {
		job.cancel()
	}
	for _, job := range running {
		<-job.done
	}
}

// start joins the running job with this key, unless the key is empty.
func (js *Jobs) start(name, key string, safety Safety, work func(context.Context, *Job) *Envelope) (job *Job, joined bool, err error) {
	js.mu.Lock()
	defer js.mu.Unlock()
	running := js.running()
	if i := slices.IndexFunc(running, func(job *Job) bool { return key != "" && job.joinKey() == key }); i >= 0 {
		return running[i], true, nil
	} else if len(running) >= maxRunningJobs {
		return nil, false, Fail("OperationFailure", "%d jobs are under way, which is the limit", maxRunningJobs).Remedy("Wait for one, or cancel one.")
	} else if js.closed {
		return nil, false, context.Canceled
	}
	if len(js.jobs) >= keptJobs {
		oldest := slices.IndexFunc(js.jobs, func(job *Job) bool { return job.Answer() != nil })
		js.jobs = slices.Delete(js.jobs, oldest, oldest+1)
	}
	ctx, cancel := context.WithCancel(context.Background())
	job = &Job{key: key, safety: safety, started: time.Now(), cancel: cancel, done: make(chan struct{}), watchers: map[*Caller]bool{}}
	job.status = JobStatus{ID: "job-" + strings.ToLower(rand.Text()[:8]), Operation: name, State: "running", Activity: "starting"}
	js.jobs = append(js.jobs, job)
	go func() {
		defer cancel()
		job.finish(work(ctx, job))
	}()
	return job, false, nil
}

func (j *Job) joinKey() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.key
}

func (j *Job) finish(answer *Envelope) {
	j.mu.Lock()
	defer j.mu.Unlock()
	answer.Meta.JobID = j.status.ID
	j.answer, j.status.Elapsed, j.status.State = answer, time.Since(j.started).Seconds(), "failed"
	if answer.Success {
		j.status.State = "succeeded"
	} else if answer.ErrorType == CancelledType {
		j.status.State = "cancelled"
	}
	close(j.done)
}

// Status is how the job stands.
func (j *Job) Status() JobStatus {
	j.mu.Lock()
	defer j.mu.Unlock()
	status := j.status
	if j.answer == nil {
		status.Elapsed = time.Since(j.started).Seconds()
	}
	return status
}

// Answer is nil while the job runs.
func (j *Job) Answer() *Envelope {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.answer == nil {
		return nil
	}
	return new(*j.answer)
}

// obeys reports whether the caller may end the job. To stop a change halfway is a change too.
func (j *Job) obeys(caller Caller) bool { return !caller.ReadOnly || j.safety == ReadOnly }

// Cancel asks the job to end, and returns the safety level of doing so. Wait tells when it has ended.
func (j *Job) Cancel(caller Caller) (Safety, error) {
	switch status := j.Status(); {
	case j.Answer() != nil:
		return ReadOnly, nil
	case !j.obeys(caller):
		return j.safety, Fail("MutationForbidden",
			"%s is a call of %s that changes things, so it cannot be cancelled by a way that only reads",
			status.ID, status.Operation).Remedy(mutateAdvice).WithData(&status)
	}
	j.stop()
	return j.safety, nil
}

func (j *Job) stop() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.key = ""
	j.cancel()
}

// Report tells those who wait what the job is doing.
func (j *Job) Report(activity string) {
	j.mu.Lock()
	j.status.Activity = activity
	watchers := slices.Collect(maps.Keys(j.watchers))
	j.mu.Unlock()
	for _, watcher := range watchers {
		watcher.tell(j)
	}
}

func (c *Caller) tell(job *Job) {
	if status := job.Status(); c.Progress != nil {
		c.Progress(Progress{status.ID, status.Activity})
	}
}

// LogTo names the file of the job's log.
func (j *Job) LogTo(path string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.status.LogFile = path
}

// Wait returns nil if the job outlasts patience (0: none). If ctx ends and
// nobody else wants the job, it is cancelled. A caller who may not cancel the
// job only looks on: its wait neither ends the job nor keeps it going.
func (j *Job) Wait(ctx context.Context, caller Caller, patience time.Duration) *Envelope {
	hasSay := j.obeys(caller)
	j.mu.Lock()
	j.watchers[&caller] = hasSay
	j.mu.Unlock()
	caller.tell(j)
	var expired <-chan time.Time
	if patience > 0 {
		expired = time.After(patience)
	}
	detach := false
	select {
	case <-j.done:
	case <-ctx.Done():
	case <-expired:
		detach = hasSay
	}
	j.mu.Lock()
	delete(j.watchers, &caller)
	j.detached = j.detached || detach
	unwanted := hasSay && !j.detached && !slices.Contains(slices.Collect(maps.Values(j.watchers)), true)
	j.mu.Unlock()
	if unwanted {
		j.stop()
		<-j.done
	}
	return j.Answer()
}

// StatusAs is the job's status as the answer of an operation whose call was of this safety level.
func (j *Job) StatusAs(spec Spec, safety Safety) *Envelope {
	spec.Safety = safety
	envelope := (&Operation{Spec: spec}).newEnvelope()
	envelope.Data = mustEncode(j.Status())
	return envelope
}

// Unfinished is the envelope that stands in for a job's own, and so has that one's safety level.
func (j *Job) Unfinished() *Envelope {
	status := j.Status()
	envelope := j.StatusAs(Spec{Type: JobStatusType, Operation: "job_wait"}, j.safety)
	envelope.Meta.JobID = status.ID
	envelope.Warnings = []string{status.Operation + " has not ended, so its outcome is not known yet"}
	envelope.Remediation = []string{"Call job-wait with this job_id for the outcome; job-log and job-cancel take it too."}
	return envelope
}

// runAsJob lets only a caller with Patience join: it is the one that has to ask twice.
func (o *Operation) runAsJob(ctx context.Context, caller Caller, input any) *Envelope {
	key := ""
	if caller.Patience > 0 {
		key = string(mustEncode([]any{o.Name, caller.Dir, caller.ReadOnly, input}))
	}
	job, joined, err := caller.Evidence.Jobs().start(o.Name, key, o.Safety, func(ctx context.Context, job *Job) *Envelope {
		call := NewCall(caller)
		call.Job = job
		return o.answer(ctx, call, input)
	})
	if err != nil {
		return o.Refusal(err)
	}
	envelope := job.Wait(ctx, caller, caller.Patience)
	if envelope == nil {
		envelope = job.Unfinished()
	}
	if joined {
		envelope.Warnings = append(slices.Clone(envelope.Warnings), "the same call was under way, so this one joined it; an edit made since it began may not be in it")
	}
	return envelope
}
