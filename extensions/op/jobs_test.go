package op

import (
	"context"
	"testing"
	"time"
)

// startUntilCancelled starts a job that ends only when it is cancelled.
func startUntilCancelled(t *testing.T, safety Safety) (job *Job, life context.Context) {
	jobs, started := &Jobs{}, make(chan context.Context)
	t.Cleanup(jobs.Close)
	job, _, err := jobs.start("update-module", "", safety, func(ctx context.Context, _ *Job) *Envelope {
		started <- ctx
		<-ctx.Done()
		return Refusal(ctx.Err())
	})
	if err != nil {
		t.Fatal(err)
	}
	return job, <-started
}

func TestAReadOnlyCallerOnlyWatchesAChange(t *testing.T) {
	reader := Caller{Manner: Manner{ReadOnly: true}}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()

	job, life := startUntilCancelled(t, RuntimeMutation)
	if _, err := job.Cancel(reader); err == nil {
		t.Error("the reader's cancellation was not refused")
	}
	job.Wait(cancelled, reader, 0)
	job.Wait(t.Context(), reader, time.Nanosecond)
	if life.Err() != nil {
		t.Fatal("the reader ended the job")
	}

	// Neither the wait that expired nor one that goes on keeps the job from its owner.
	watching := make(chan struct{})
	reader.Progress = func(Progress) { close(watching) }
	go job.Wait(t.Context(), reader, 0)
	<-watching
	if job.Wait(cancelled, Caller{}, 0); life.Err() == nil {
		t.Error("the reader kept the job going after its owner cancelled")
	}

	job, life = startUntilCancelled(t, ReadOnly)
	if safety, err := job.Cancel(reader); safety != ReadOnly || err != nil || life.Err() == nil {
		t.Errorf("cancelling a job that changes nothing gave %s, %v", safety, err)
	}
}
