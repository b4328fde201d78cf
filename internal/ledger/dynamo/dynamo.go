// Package dynamo is a ledger in a DynamoDB table. The table's partition key is
// the string "key", and its time-to-live attribute is "expires".
package dynamo

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"gestalt/internal/challenge"
	"gestalt/internal/ledger"
)

const (
	// counterPrefix keeps counters' names apart from the other attributes.
	counterPrefix = "n:"
	// A term is a Unix time. DynamoDB forgets an item by its own clock, and no
	// sooner than skew after the term, so a gate's clock may be that far behind.
	skew = 48 * time.Hour
)

type item = map[string]types.AttributeValue

// A Ledger implements [ledger.Ledger].
type Ledger struct {
	client *dynamodb.Client
	table  *string
	epoch  string
}

// Open opens a table that exists. endpoint is empty for AWS.
func Open(ctx context.Context, config aws.Config, endpoint, table string) (*Ledger, error) {
	l := &Ledger{table: &table, client: dynamodb.NewFromConfig(config, func(o *dynamodb.Options) {
		if endpoint != "" {
			o.BaseEndpoint = &endpoint
		}
	})}
	described, err := l.client.DescribeTable(ctx, &dynamodb.DescribeTableInput{TableName: l.table})
	if err != nil {
		return nil, fmt.Errorf("opening the table %s: %w", table, err)
	}
	// A backup can only be restored into a new table, which has a new identity.
	identity := fmt.Append(nil, aws.ToString(described.Table.TableId), aws.ToTime(described.Table.CreationDateTime).Unix())
	l.epoch = challenge.Hash(identity)[:16]
	return l, nil
}

func text(value string) types.AttributeValue { return &types.AttributeValueMemberS{Value: value} }

func number(value int64) types.AttributeValue {
	return &types.AttributeValueMemberN{Value: strconv.FormatInt(value, 10)}
}

func expiry(term ledger.Term) types.AttributeValue {
	return number(int64(term) + int64(skew.Seconds()))
}

// Epoch names this table's history.
func (l *Ledger) Epoch() string { return l.epoch }

// Term has a minute to spare, for clocks that differ between instances.
func (l *Ledger) Term(lifetime time.Duration) ledger.Term {
	return ledger.Term(time.Now().Add(lifetime + time.Minute).Unix())
}

// Claim gives key to its first holder. Accepting the same holder makes the
// SDK's retry safe when a reply is lost.
func (l *Ledger) Claim(ctx context.Context, key, holder string, term ledger.Term) (bool, error) {
	if int64(term) < time.Now().Unix() {
		return false, nil
	}
	_, err := l.client.PutItem(ctx, &dynamodb.PutItemInput{
		TableName:                 l.table,
		Item:                      item{"key": text(key), "holder": text(holder), "expires": expiry(term)},
		ConditionExpression:       new("attribute_not_exists(holder) OR holder = :holder"),
		ExpressionAttributeValues: item{":holder": text(holder)},
	})
	if _, taken := errors.AsType[*types.ConditionalCheckFailedException](err); taken {
		return false, nil
	}
	return err == nil, err
}

// Claimed reports whether key has a holder.
func (l *Ledger) Claimed(ctx context.Context, key string) (bool, error) {
	found, err := l.Read(ctx, key)
	return len(found) > 0, err
}

// Add adds to key's counters. A retry after a lost reply adds again, which
// wastes a range and never repeats one.
func (l *Ledger) Add(ctx context.Context, key string, deltas ledger.Counts, term ledger.Term) (ledger.Counts, error) {
	var additions []string
	names, values := map[string]string{}, item{}
	for name, delta := range deltas {
		n := strconv.Itoa(len(additions))
		additions, names["#"+n], values[":"+n] = append(additions, "#"+n+" :"+n), counterPrefix+name, number(delta)
	}
	update := "ADD " + strings.Join(additions, ", ")
	if term != 0 {
		update, values[":expires"] = update+" SET expires = :expires", expiry(term)
	}
	result, err := l.client.UpdateItem(ctx, &dynamodb.UpdateItemInput{
		TableName: l.table, Key: item{"key": text(key)}, ReturnValues: types.ReturnValueAllNew,
		UpdateExpression: &update, ExpressionAttributeNames: names, ExpressionAttributeValues: values,
	})
	if err != nil {
		return nil, err
	}
	return counts(result.Attributes)
}

func counts(attributes item) (_ ledger.Counts, err error) {
	found := ledger.Counts{}
	for name, value := range attributes {
		name, isCounter := strings.CutPrefix(name, counterPrefix)
		if digits, ok := value.(*types.AttributeValueMemberN); ok && isCounter {
			if found[name], err = strconv.ParseInt(digits.Value, 10, 64); err != nil {
				return nil, err
			}
		}
	}
	return found, nil
}

// Read returns the counters of each key that is present.
func (l *Ledger) Read(ctx context.Context, keys ...string) (map[string]ledger.Counts, error) {
	found := map[string]ledger.Counts{}
	for chunk := range slices.Chunk(keys, 100) {
		wanted := types.KeysAndAttributes{ConsistentRead: new(true)}
		for _, key := range chunk {
			wanted.Keys = append(wanted.Keys, item{"key": text(key)})
		}
		// The paginator asks again for unprocessed keys.
		pages := dynamodb.NewBatchGetItemPaginator(l.client, &dynamodb.BatchGetItemInput{RequestItems: map[string]types.KeysAndAttributes{*l.table: wanted}})
		for pages.HasMorePages() {
			page, err := pages.NextPage(ctx)
			if err != nil {
				return nil, err
			}
			for _, attributes := range page.Responses[*l.table] {
				if found[attributes["key"].(*types.AttributeValueMemberS).Value], err = counts(attributes); err != nil {
					return nil, err
				}
			}
		}
	}
	return found, nil
}

// Sweep has nothing to do, because the table's time to live does it.
func (l *Ledger) Sweep(context.Context) error { return nil }

// Close has nothing to release.
func (l *Ledger) Close() error { return nil }
